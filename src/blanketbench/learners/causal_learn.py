"""causal-learn's BOSS (Andrews et al., 2023), GRaSP (Lam et al., 2022) and DirectLiNGAM (Shimizu
et al., 2011), and its FCI (Spirtes et al., 2000)."""

import random
from typing import Any

import numpy as np
import pandas as pd
from causallearn.search.PermutationBased import BOSS, GRaSP

from blanketbench.core.graph import without_cycles
from blanketbench.core.table import Scale, Table
from blanketbench.learners.failure import LearnerError
from blanketbench.learners.interface import Edges, to_edges
from blanketbench.learners.library import independent_numbers, on_plain_codes
from blanketbench.learners.method import View
from blanketbench.learners.views import columns_of, frame_of

BIC_PENALTY = 1.0  # times log n for each edge: twice the plain BIC's, as their authors advise
LEAST_WEIGHT = 0.05  # of a standardised edge


def boss(frame: pd.DataFrame, seed: int) -> Edges:
    return _by_scale(BOSS.boss, frame, seed)


def grasp(frame: pd.DataFrame, seed: int) -> Edges:
    return _by_scale(GRaSP.grasp, frame, seed)


def direct_lingam(frame: pd.DataFrame, seed: int) -> Edges:
    from causallearn.search.FCMBased.lingam import DirectLiNGAM

    numbers = independent_numbers(frame)
    if numbers.shape[1] < 2:
        return []
    if frame.shape[1] >= len(frame):
        raise LearnerError("not-applicable", "DirectLiNGAM needs more rows than columns")
    weights = DirectLiNGAM(random_state=seed).fit(numbers.to_numpy()).adjacency_matrix_
    return to_edges(np.abs(weights.T) > LEAST_WEIGHT, list(numbers))


def fci(frame: pd.DataFrame, seed: int, alpha: float = 0.01) -> Edges:
    from causallearn.search.ConstraintBased import FCI

    numbers = independent_numbers(frame)
    if numbers.shape[1] < 2:
        return []
    ends = FCI.fci(numbers.to_numpy(), "fisherz", alpha, show_progress=False)[0].graph
    causes = (ends == -1) & (ends.T == 1)
    return to_edges(without_cycles((ends != 0) & ~causes.T), list(numbers))


def _by_scale(search: Any, frame: pd.DataFrame, seed: int) -> Edges:
    table = Table.from_columns(columns_of(frame))
    if all(column.scale in (Scale.BINARY, Scale.NOMINAL) for column in table.columns):
        states = frame_of(table, View.BINS)
        return on_plain_codes(_search)(states, seed, search=search, score_func="local_score_BDeu")
    numbers = independent_numbers(frame_of(table, View.NUMBERS))
    score = {"score_func": "local_score_BIC_from_cov", "parameters": {"lambda_value": BIC_PENALTY}}
    return _search(numbers, seed, search, **score) if numbers.shape[1] > 1 else []


def _search(table: pd.DataFrame, seed: int, search: Any, **score: Any) -> Edges:
    # Both draw from the global generators.
    random.seed(seed)
    np.random.seed(seed)
    values = table.to_numpy()
    if values.shape[1] == 2:  # where BOSS hangs and GRaSP finds nothing; noise makes a third
        noise = np.random.default_rng(seed).permutation(values[:, 0])
        values = np.column_stack([values, noise])
    ends = search(values, verbose=False, **score).graph[: table.shape[1], : table.shape[1]]
    return to_edges(ends == -1, list(table.columns))  # -1 marks an edge's tail
