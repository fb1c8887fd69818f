"""Fit the posterior: impute, adapt the family model to the table, draw DAGs, and adjust them."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from blanketbench.core.case import Case
from blanketbench.core.graph import reachable
from blanketbench.core.row_filter import bridged
from blanketbench.learners.orders.completion import complete_model
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.models.adapting import misfit_temperature, series_temperature, shape_of
from blanketbench.models.constants import LINK_PENALTY, SUREST
from blanketbench.models.family import CURVED, FamilyModel
from blanketbench.models.signs import signs_and_strengths
from blanketbench.posterior.consensus import consensus_of, shrunk
from blanketbench.posterior.convergence import compare_chains
from blanketbench.posterior.misspecification import assess_misspecification
from blanketbench.posterior.pooling import pool
from blanketbench.posterior.posterior import Consensus, Draws, ModelState, Posterior
from blanketbench.posterior.restore import codings_of, restore_model
from blanketbench.posterior.sampling.chains import draw_dags
from blanketbench.posterior.starts import further_starts

FIRST_RESTARTS = 4  # of the search whose graph the model is adapted to


def fit_posterior(case: Case, rng: np.random.Generator, threads: int = 1) -> Posterior:
    return fit_with_model(case, rng, threads)[0]


def fit_with_model(
    case: Case, rng: np.random.Generator, threads: int
) -> tuple[Posterior, FamilyModel]:
    codings, ties = codings_of(case), case.dependence
    model = complete_model(codings, rng, ties.inflation, groups=ties.fixed_effects)
    model.was_set = case.table.was_set
    if case.row_filter:
        bridged_state = ModelState(_bridged_codes(case, model), model.temperature, False)
        model = restore_model(case, bridged_state, codings)
    first_dag = OrderSearch(model, *case.constraints, rng).run(FIRST_RESTARTS)[0]
    if case.table.lags:  # one burst must not cool every link, as one factor for all would
        warming = series_temperature(model, case.table.origins)
    else:
        warming = np.full(first_dag.shape, misfit_temperature(model, first_dag))
    model = model.variant(model.temperature * warming, shape_of(model, first_dag))
    state = ModelState(
        model.design.codes, model.temperature, model.shape == CURVED, float(np.median(warming))
    )
    proposals = []
    # In a table that is mostly curved, straight lines on more rows made the graph worse.
    if case.further is not None and not state.is_curved:
        state = state._replace(
            pooled=pool(model, first_dag, case.further, state.misfit_temperature, rng)
        )
        model, proposals = restore_model(case, state, codings), [first_dag]
    proposals = [*proposals, *further_starts(model, first_dag, *case.constraints, rng)]
    draws, consensus = draw_and_pool(case, model, proposals, rng, threads)
    doubt = assess_misspecification(
        case, model, consensus, 1 if case.table.lags else state.misfit_temperature, rng
    )
    consensus = shrunk(consensus, doubt, case)
    kept = case._replace(truth=None, further=None)
    return Posterior(kept, state, draws, consensus, compare_chains(draws), doubt), model


def _bridged_codes(case: Case, model: FamilyModel) -> np.ndarray:
    codes, order = model.design.codes.copy(), case.row_filter and case.row_filter.order
    for own, coding in zip(codes, model.codings, strict=True) if order is not None else ():
        for imputed in own.reshape(model.imputations, -1) if not coding.is_category else ():
            imputed[order] = bridged(imputed[order], coding.codes[order] < 0).round()
    return codes


def draw_and_pool(
    case: Case,
    model: FamilyModel,
    proposals: Sequence[np.ndarray],
    rng: np.random.Generator,
    threads: int = 1,
) -> tuple[Draws, Consensus]:
    permitted, required = case.constraints
    while True:
        search = OrderSearch(model, permitted, required, rng)
        draws = Draws.of(draw_dags(search, proposals, rng, threads), len(model.codings))
        consensus = consensus_of(draws, case, lambda dag: signs_and_strengths(model, dag))
        with_hidden = _with_hidden_links(case, search, consensus.dag)
        if (with_hidden == required).all():
            return draws, consensus
        required = with_hidden


def _with_hidden_links(case: Case, search: OrderSearch, dag: np.ndarray) -> np.ndarray:
    """The required edges, and the other direction of each sure link that `--forbid` has hidden.

    A model that is wrongly sure of an order would sooner drop a link than turn it.
    """
    model, required, reaches = search.model, search.required.copy(), reachable(dag)
    costs = model.prior_costs(search.odds + LINK_PENALTY)
    for later, first in (map(case.table.names.index, edge) for edge in case.knowledge.forbidden):
        parent, child = (first, later) if reaches[first, later] else (later, first)
        parents = np.flatnonzero(dag[:, child]).tolist()
        is_turnable = search.permitted[first, later] and not reachable(required)[later, first]
        if is_turnable and parent not in parents and model.fits([*parents, parent]):
            gain = model.evidence(child, [*parents, parent]) - model.evidence(child, parents)
            required[first, later] |= expit(gain - costs[parent, child]) > SUREST
    return required
