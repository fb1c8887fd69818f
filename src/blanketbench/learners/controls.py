"""Learners that ignore the data. A measure that rewards them is broken."""

from itertools import combinations

import numpy as np
import pandas as pd

from blanketbench.learners.interface import Edges


def empty(frame: pd.DataFrame, seed: int) -> Edges:
    return []


def complete(frame: pd.DataFrame, seed: int) -> Edges:
    return list(combinations(frame.columns, 2))


def random(frame: pd.DataFrame, seed: int) -> Edges:
    """A random DAG with about as many edges as columns."""
    rng = np.random.default_rng(seed)
    order = frame.columns[rng.permutation(frame.shape[1])]
    chance = min(0.5, 2 / max(len(order) - 1, 1))
    linked = np.triu(rng.random((len(order), len(order))) < chance, 1)
    return [(order[parent], order[child]) for parent, child in np.argwhere(linked)]
