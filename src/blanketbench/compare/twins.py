"""The twins that every learner meets, each drawn from another of the plausible graphs."""

import numpy as np

from blanketbench.compare.plan import Twins
from blanketbench.core.case import Case
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.posterior.fit import adapted, code_columns, complete_model
from blanketbench.posterior.sampling.chains import draw_dags
from blanketbench.posterior.twins import draw_donors

RESTARTS = 20


def make_twins(case: Case, count: int, rng: np.random.Generator) -> Twins:
    """With one best graph for all, they would favour the learner that is most like its finder."""
    codings, ties = code_columns(case.table.columns), case.dependence
    model = complete_model(codings, rng, ties.inflation, groups=ties.groups)
    model = adapted(model, OrderSearch(model, *case.constraints, rng).run(4)[0])
    dags = np.zeros((count, *case.constraints[0].shape), bool)
    search = OrderSearch(model, *case.constraints, rng)
    drawn = draw_dags(search, [search.run(RESTARTS)[0]], rng)
    for dag in dags:
        dag[tuple(drawn[rng.integers(len(drawn))].T)] = True
    return Twins(dags, np.array([draw_donors(model, dag, rng) for dag in dags]))
