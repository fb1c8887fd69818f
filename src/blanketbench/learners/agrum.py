"""pyAgrum's learners (Ducamp, Gonzales and Wuillemin, 2020)."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyagrum
import pyarrow.csv

from blanketbench.core.graph import without_cycles
from blanketbench.learners.interface import Edges, to_edges
from blanketbench.learners.library import on_plain_codes

SCORES = {"bic": "useScoreBIC", "bdeu": "useScoreBDeu", "aic": "useScoreAIC", "k2": "useScoreK2"}


@on_plain_codes
def hill_climbing(table: pd.DataFrame, seed: int, score: str = "bic", **limits: Any) -> Edges:
    return _learn(_scored(table, score, **limits), "useGreedyHillClimbing")


@on_plain_codes
def tabu_search(table: pd.DataFrame, seed: int, score: str = "bic", **limits: Any) -> Edges:
    return _learn(_scored(table, score, **limits), "useLocalSearchWithTabuList", 100, 20)


@on_plain_codes
def k2_on_random_order(table: pd.DataFrame, seed: int, max_parents: int = 3) -> Edges:
    order = np.random.default_rng(seed).permutation(table.shape[1]).tolist()
    return _learn(_scored(table, "k2", max_parents), "useK2", order)


@on_plain_codes
def miic(
    table: pd.DataFrame, seed: int, forbidden: Sequence = (), required: Sequence = ()
) -> Edges:
    # MIIC forbids the reverse of a required edge itself, and fails if that is already done.
    forbidden = [(a, b) for a, b in forbidden if (b, a) not in required]
    learner = _load(table, forbidden, required)
    learner.useMIIC()
    # Its DAG would add arrows that MIIC did not find, and drop the pairs with a hidden cause.
    found = learner.learnPDAG()
    graph = np.zeros((table.shape[1], table.shape[1]), bool)
    for a, b in found.arcs():
        graph[a, b] = True
    for a, b in [*found.edges(), *learner.latentVariables()]:
        graph[a, b] = graph[b, a] = True
    names = list(map(learner.nameFromId, range(len(graph))))
    barred = {*forbidden, *((b, a) for a, b in required)}
    return [edge for edge in to_edges(without_cycles(graph), names) if edge not in barred]


def _scored(table: pd.DataFrame, score: str, max_parents: int = 4, **knowledge: Edges) -> Any:
    learner = _load(table, **knowledge)
    getattr(learner, SCORES[score])()
    required = pd.Series([child for _, child in knowledge.get("required", ())]).value_counts()
    learner.useNoPrior()
    learner.setMaxIndegree(int(max([max_parents, *required])))
    return learner  # never what a setter returns: that does not keep the learner alive


def _load(table: pd.DataFrame, forbidden: Sequence = (), required: Sequence = ()) -> Any:
    # Given a DataFrame, pyAgrum leaves two temporary files behind on every call.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        with path.open("wb") as file:
            file.write(",".join(table).encode() + b"\n")
            cells = pyarrow.table(dict(zip(table, table.to_numpy().T, strict=True)))
            pyarrow.csv.write_csv(cells, file, pyarrow.csv.WriteOptions(include_header=False))
        learner = pyagrum.BNLearner(str(path))
    learner.setNumberOfThreads(1)
    for edge in forbidden:
        learner.addForbiddenArc(*edge)
    for edge in required:
        learner.addMandatoryArc(*edge)
    return learner


def _learn(learner: Any, algorithm: str, *settings: Any) -> Edges:
    getattr(learner, algorithm)(*settings)
    dag = learner.learnDAG()
    return [(learner.nameFromId(a), learner.nameFromId(b)) for a, b in dag.arcs()]
