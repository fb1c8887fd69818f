"""Fit the posterior: impute, adapt the family model to the table, and draw DAGs."""

from collections.abc import Sequence

import numpy as np

from blanketbench.core.case import Case
from blanketbench.learners.orders.completion import complete_model
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.models.adapting import adapted
from blanketbench.models.coding import code_columns
from blanketbench.models.family import CURVED, MOSTLY_STRAIGHT, FamilyModel
from blanketbench.models.signs import signs_and_strengths
from blanketbench.models.within import WithinModel
from blanketbench.posterior.consensus import consensus_of
from blanketbench.posterior.convergence import compare_chains
from blanketbench.posterior.posterior import Draws, ModelState, Posterior
from blanketbench.posterior.sampling.chains import draw_dags

FIRST_RESTARTS = 4  # of the search whose graph the model is adapted to


def fit_posterior(
    case: Case, proposals: Sequence[np.ndarray], rng: np.random.Generator
) -> Posterior:
    """`proposals` are the learners' DAGs. They are where the chains start, and no limit to them."""
    codings, ties = code_columns(case.table.columns), case.dependence
    model = complete_model(codings, rng, ties.inflation, groups=ties.groups)
    model = adapted(model, OrderSearch(model, *case.constraints, rng).run(FIRST_RESTARTS)[0])
    return sample_posterior(case, model, proposals, rng)


def sample_posterior(
    case: Case, model: FamilyModel, proposals: Sequence[np.ndarray], rng: np.random.Generator
) -> Posterior:
    dags = draw_dags(OrderSearch(model, *case.constraints, rng), proposals, rng)
    draws = Draws.of(dags, len(model.codings))
    consensus = consensus_of(draws, case, lambda dag: signs_and_strengths(model, dag))
    state = ModelState(model.design.codes, model.temperature, model.shape == CURVED)
    return Posterior(case._replace(truth=None), state, draws, consensus, compare_chains(draws))


def restore_model(case: Case, state: ModelState) -> FamilyModel:
    fitted = code_columns(case.table.columns), state.imputed, state.temperature
    shape, groups = CURVED if state.is_curved else MOSTLY_STRAIGHT, case.dependence.groups
    return FamilyModel(*fitted, shape) if groups is None else WithinModel(*fitted, groups, shape)
