"""The one function that turns a table and a question into a plan."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

from blanketbench.core.case import AllRows
from blanketbench.core.table import Scale
from blanketbench.core.words import counted
from blanketbench.effects.confounded import NOT_IDENTIFIED, route_by_graph
from blanketbench.effects.fit import contrasts_in
from blanketbench.effects.imputation import imputations_needed
from blanketbench.effects.observed import is_weighted
from blanketbench.effects.plan import Method, Plan, Role, Unsettled
from blanketbench.effects.question import Question
from blanketbench.effects.results import ESTIMANDS
from blanketbench.planning import cells, groups, past, restated
from blanketbench.planning.draft import Draft
from blanketbench.planning.errors import settle_errors
from blanketbench.planning.follow_up import settle_follow_up
from blanketbench.planning.roles import give_roles, take_in_asides
from blanketbench.planning.series import refuse_drift_by_month, settle_series
from blanketbench.planning.weights import ask_about_weights
from blanketbench.posterior.users_graph import users_network

METHODS = {
    Method.AIPW: "augmented inverse probability weighting",
    Method.PARTIALLING: "partialling out",
    Method.REGRESSION: "a regression that adjusts for earlier values",
    Method.FIXED: "least squares",
    Method.UNEXPOSED: "comparing the exposed rows with outcomes imputed from the unexposed",
    Method.INSTRUMENT: "two-stage least squares",
    Method.FRONT_DOOR: "the front-door formula",
}


def make_plan(
    rows: AllRows, question: Question, seed: int, dags: Sequence[nx.DiGraph] = ()
) -> Plan:
    """`dags` are the posterior's draws, with the columns' names for nodes."""
    draft = Draft(rows, question)
    draft.tie(blocks=None, inflation=None)  # what the graph's checks guessed
    give_roles(draft, dags)
    weights = np.ones(rows.table.rows) if rows.design.weights is None else rows.design.weights
    draft.leave_out(weights == 0, "whose weight is 0")
    try:
        settle_follow_up(draft)
        take_in_asides(draft)
        cells.settle_spellings(draft)
        cells.settle_limits(draft)
        cells.settle_codes(draft)
        cells.settle_skips(draft)
        refuse_drift_by_month(draft)
        groups.settle_panel(draft)
        keys = groups.settle_clusters(draft)
        restated.leave_out_restatements(draft, keys)
        groups.settle_levels(draft, keys)
        groups.refuse_absorbed(draft)
        is_imputed = past.settle_adoption(draft)
        last_lag = past.settle_past(draft, seed)
        restated.refuse_sums(draft, past.held_past(draft))
        settle_errors(draft)
        settle_series(draft)
        plan = _estimator(draft, is_imputed)._replace(last_lag=last_lag)
        ask_about_weights(draft, plan, seed)
    except Unsettled as doubt:
        return Plan(draft.rows, question, draft.lines, unsettled=doubt.warning)
    _describe(draft, plan)
    return plan


def _estimator(draft: Draft, is_imputed: bool) -> Plan:
    table, ties, question = draft.rows.table, draft.rows.dependence, draft.question
    present = table.present.names
    used = {draft.outcome, draft.exposure, *(column.name for column in draft.having(Role.ADJUSTED))}
    names = [c.name for c in draft.having(Role.ADJUSTED)] + [
        n for n, of in draft.helpers.items() if of in used
    ]
    adjusted = [*sorted(map(present.index, names)), *past.held_past(draft)]
    plan = Plan(
        draft.rows,
        question,
        draft.lines,
        tuple(adjusted),
        doubtful=draft.doubtful,
        later=draft.later,
    )
    has_levels = len(contrasts_in(plan).levels) > 0
    estimand = question.estimand if has_levels else "slope"
    if question.instrument:
        return plan._replace(method=Method.INSTRUMENT, estimand="late")
    if question.dag and (method := _by_graph(plan)):
        return plan._replace(
            method=method, estimand="late" if method == Method.INSTRUMENT else "slope", doubtful=()
        )
    if is_imputed:
        return plan._replace(method=Method.UNEXPOSED, estimand="att")
    if ties.fixed_effects is not None:
        return plan._replace(method=Method.FIXED, estimand="within")
    if ties.steps is not None:
        return plan._replace(method=Method.REGRESSION, estimand=estimand)
    return plan._replace(
        method=Method.AIPW if has_levels else Method.PARTIALLING, estimand=estimand
    )


def _by_graph(plan: Plan) -> Method | None:
    """Where the user's graph says that no adjustment will do."""
    table, question = plan.rows.table, plan.question
    assert question.dag
    users, ends = users_network(question.dag, table.names), (question.exposure, question.outcome)
    words = len(contrasts_in(plan).words) + (question.horizon is not None)
    found = route_by_graph(users, table, plan.place(ends[0]), plan.place(ends[1]), words == 1)
    if found == NOT_IDENTIFIED:
        message = (
            f"By your graph, the effect of {question.exposure!r} cannot be identified. A hidden "
            "cause confounds it, and no adjustment set, front door or instrument will serve."
        )
        raise Unsettled([question.exposure or ""], message, "hidden")
    if isinstance(found, str) or not found.route.columns:
        return None
    return Method.FRONT_DOOR if found.route.doors else Method.INSTRUMENT


def _describe(draft: Draft, plan: Plan) -> None:
    table = plan.rows.table
    is_missing = draft.column(draft.outcome).gaps
    role, losses = draft.lines[draft.outcome]
    draft.assign(draft.outcome, role, f"{counted(np.sum(~is_missing), 'row')} have it")
    if is_weighted(is_missing):
        weighted = "each has an inverse-probability weight, to allow for the"
        draft.remark(draft.outcome, f"{weighted} {is_missing.sum():,} without it")
    elif is_missing.any():
        draft.remark(draft.outcome, f"it leaves out the {is_missing.sum()} without it")
    if losses:
        draft.remark(draft.outcome, losses)
    used = [*plan.adjusted, plan.place(draft.exposure), plan.place(draft.lever)]
    if (gaps := np.any([table.columns[n].gaps[~is_missing] for n in used], axis=0)).any():
        times = imputations_needed(gaps)
        draft.remark(
            draft.outcome,
            f"missing covariates in {gaps.sum():,} of them are imputed {times} times",
        )
    role, remarks = draft.lines[draft.exposure]
    is_plain = plan.method in (Method.FIXED, Method.REGRESSION, Method.UNEXPOSED, Method.INSTRUMENT)
    has_curves = is_plain and any(
        table.columns[n].scale not in (Scale.BINARY, Scale.NOMINAL) for n in plan.adjusted
    )
    curves = " and non-linear terms where they have z > 3" * has_curves
    how = f"by {METHODS[plan.method]}, with {draft.errors}{curves}"
    how += ", on each row's risk as corrected for censoring" * (plan.question.horizon is not None)
    draft.assign(draft.exposure, role, f"its effect is {ESTIMANDS[plan.estimand]}, {how}")
    if remarks:
        draft.remark(draft.exposure, remarks)
