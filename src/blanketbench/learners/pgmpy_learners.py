"""pgmpy's learners (Ankan and Textor, 2024). It takes integers for Gaussian, so it gets text."""

import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd
from pgmpy.causal_discovery import GES, PC, ExpertKnowledge, HillClimbSearch

from blanketbench.core.graph import without_cycles
from blanketbench.learners.interface import Edges, to_adjacency, to_edges
from blanketbench.learners.library import on_plain_codes

SCORES = {"bic": "bic-d", "bdeu": "bdeu", "aic": "aic-d", "k2": "k2"}


@on_plain_codes
def pc(table: pd.DataFrame, seed: int, alpha: float = 0.01) -> Edges:
    search = PC("stable", "chi_square", significance_level=alpha, n_jobs=1, show_progress=False)
    # Tests that contradict each other can close a cycle.
    return to_edges(without_cycles(to_adjacency(_fit(search, table), list(table))), list(table))


@on_plain_codes
def ges(table: pd.DataFrame, seed: int) -> Edges:
    return _fit(GES("bic-d"), table)


@on_plain_codes
def hill_climbing(
    table: pd.DataFrame,
    seed: int,
    score: str = "bic",
    max_parents: int = 4,
    forbidden: Sequence = (),
    required: Sequence = (),
) -> Edges:
    search = HillClimbSearch(
        SCORES[score],
        max_indegree=max_parents,
        expert_knowledge=ExpertKnowledge(list(forbidden), list(required)),
        return_type="dag",
        show_progress=False,
    )
    return _fit(search, table)


@on_plain_codes
def chow_liu(table: pd.DataFrame, seed: int) -> Edges:
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        from pgmpy.estimators import TreeSearch
    search = TreeSearch(table, root_node=table.columns[0], n_jobs=1)
    return list(search.estimate(show_progress=False).edges())


def _fit(search: Any, table: pd.DataFrame) -> Edges:
    # A partially directed graph lists an undirected edge both ways, as we do.
    return list(search.fit(table.astype(str).astype("category")).causal_graph_.edges())
