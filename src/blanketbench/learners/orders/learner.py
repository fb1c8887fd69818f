"""The search over orders as an ordinary learner."""

import time

import numpy as np
import pandas as pd

from blanketbench.core.knowledge import Knowledge
from blanketbench.learners.interface import Edges, to_edges
from blanketbench.learners.orders.completion import complete_model
from blanketbench.learners.orders.search import CURVES, OrderSearch
from blanketbench.learners.views import columns_of
from blanketbench.models.coding import code_columns


def search_orders(
    frame: pd.DataFrame,
    seed: int,
    restarts: int = 20,
    knowledge: Knowledge | None = None,
    seconds: float = np.inf,
) -> Edges:
    """After so many `seconds` it starts no further restart."""
    deadline = time.perf_counter() + seconds
    names, rng = list(frame.columns), np.random.default_rng(seed)
    model = complete_model(code_columns(columns_of(frame), CURVES), rng, most_imputations=2)
    search = OrderSearch(model, *(knowledge or Knowledge()).matrices(names), rng)
    search.deadline = deadline
    return to_edges(search.run(restarts)[0], names)
