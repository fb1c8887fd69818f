"""The twins that every learner meets, each drawn from another of the plausible graphs."""

import numpy as np

from blanketbench.case import Case
from blanketbench.compare.consensus import model_of
from blanketbench.compare.plan import Twins
from blanketbench.compare.plausible import draw_dags
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.scenarios.twins import draw_donors

RESTARTS = 20


def make_twins(case: Case, count: int, rng: np.random.Generator) -> Twins:
    """With one best graph for all, they would favour the learner that is most like its finder."""
    model, dags = model_of(case, rng), np.zeros((count, *case.constraints[0].shape), bool)
    search = OrderSearch(model, *case.constraints, rng)
    drawn = draw_dags(search, [search.run(RESTARTS)[0]], rng)
    for dag in dags:
        dag[tuple(drawn[rng.integers(len(drawn))].T)] = True
    return Twins(dags, np.array([draw_donors(model, dag, rng) for dag in dags]))
