"""causal-learn's permutation searches: BOSS (Andrews et al., 2023), GRaSP (Lam et al., 2022)."""

import random
from typing import Any

import numpy as np
import pandas as pd
from causallearn.search.PermutationBased import BOSS, GRaSP

from blanketbench.learners.interface import Edges, to_edges
from blanketbench.learners.library import on_plain_codes


@on_plain_codes
def boss(table: pd.DataFrame, seed: int) -> Edges:
    return _search(BOSS.boss, table, seed)


@on_plain_codes
def grasp(table: pd.DataFrame, seed: int) -> Edges:
    return _search(GRaSP.grasp, table, seed)


def _search(search: Any, table: pd.DataFrame, seed: int) -> Edges:
    # Both draw from the global generators.
    random.seed(seed)
    np.random.seed(seed)
    ends = search(table.to_numpy(), score_func="local_score_BDeu", verbose=False).graph
    return to_edges(ends == -1, list(table.columns))  # -1 marks an edge's tail
