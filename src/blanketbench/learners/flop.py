"""FLOP (Wienöbst, Henckel and Weichwald, 2025), from flopsearch."""

import flopsearch
import numpy as np
import pandas as pd

from blanketbench.core.table import Table
from blanketbench.learners.interface import Edges, to_edges
from blanketbench.learners.library import independent_numbers
from blanketbench.learners.method import View
from blanketbench.learners.views import columns_of, frame_of

ARROW, LINE = 1, 2


def flop(frame: pd.DataFrame, seed: int, penalty: float = 2.0, restarts: int = 20) -> Edges:
    numbers = independent_numbers(frame_of(Table.from_columns(columns_of(frame)), View.NUMBERS))
    if numbers.shape[1] < 2:
        return []
    marks = flopsearch.flop(np.ascontiguousarray(numbers), penalty, restarts=restarts)
    return to_edges((marks == ARROW) | (marks == LINE) | (marks == LINE).T, list(numbers))
