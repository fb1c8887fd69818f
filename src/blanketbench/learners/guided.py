"""Structure learning inside the candidate neighbours that a relevance ranking proposes."""

from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.centring import standardise
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.seeds import derive_rng, derive_seed
from blanketbench.core.table import Column, Scale
from blanketbench.learners.codes import encode
from blanketbench.learners.interface import Edges, to_edges
from blanketbench.learners.k2ga.engine import Engine
from blanketbench.learners.k2ga.tabulated import tabulated_engine
from blanketbench.measures.interaction import top_candidates
from blanketbench.models.coding import code_columns
from blanketbench.models.family import CURVED, FamilyModel
from blanketbench.rankers.impact import Ranker

RANKING_ROWS = 300  # a Gaussian process is cubic in the rows; the search itself uses them all
SEARCHES, POPULATION, GENERATIONS_PER_NODE = 4, 40, 20


def guided(
    frame: pd.DataFrame,
    seed: int,
    ranker: dict[str, Any],
    candidates: int = 8,
    max_parents: int = 5,
    knowledge: Knowledge | None = None,
) -> Edges:
    """K2GA's search over orders, under a score that sees curves and interactions."""
    values, nodes = frame.to_numpy(float), frame.shape[1]
    permitted, required = (knowledge or Knowledge()).matrices(list(frame.columns))
    permitted &= candidate_skeleton(rank_columns(values, ranker, seed), candidates)
    codings = code_columns([Column("", Scale.REAL, column) for column in values.T])
    codes, penalty = np.array([coding.codes for coding in codings]), np.log(nodes) / 2
    model = FamilyModel(codings, codes, np.ones((nodes, nodes)), CURVED)

    def score(child: int, parents: Any) -> float:
        return model.evidence(child, parents) - penalty * len(parents)

    engine = tabulated_engine(score, permitted, required, max_parents)
    seeds = [derive_seed(seed, search) for search in range(SEARCHES)]
    graphs, scores = engine.search(GENERATIONS_PER_NODE * nodes, POPULATION, seeds)
    return to_edges(graphs[scores.argmax()], list(frame.columns))


def k2ga_with_candidates(
    frame: pd.DataFrame,
    seed: int,
    ranker: dict[str, Any],
    candidates: int = 10,
    generations: int = 100,
    population: int = 20,
    max_parents: int = 3,
    knowledge: Knowledge | None = None,
) -> Edges:
    """The ranker sees state numbers, which suits bins and other ordered categories."""
    codes = encode(frame)
    permitted, required = (knowledge or Knowledge()).matrices(list(frame.columns))
    permitted &= candidate_skeleton(rank_columns(codes.T.astype(float), ranker, seed), candidates)
    engine = Engine(codes, max_parents, permitted=permitted, required=required)
    return to_edges(engine.search(generations, population, [seed])[0][0], list(frame.columns))


def rank_columns(values: np.ndarray, ranker: dict[str, Any], seed: int) -> np.ndarray:
    rows = derive_rng(seed, "ranking rows").permutation(len(values))[:RANKING_ROWS]
    return Ranker(**ranker).rank_all(standardise(values[rows]), range(values.shape[1]), seed)


def candidate_skeleton(impacts: np.ndarray, count: int) -> np.ndarray:
    """The pairs in which either variable is among the other's `count` most relevant."""
    chosen = top_candidates(impacts, count)
    return chosen | chosen.T
