"""A likely sampling weight that the user did not declare."""

import re

import numpy as np

from blanketbench.checks.design import could_be_weight
from blanketbench.checks.warning import flag
from blanketbench.core.table import Column
from blanketbench.effects.fit import Fit, Target, contrasts_in
from blanketbench.effects.plan import Plan, Role, Unsettled
from blanketbench.effects.sample import Sample
from blanketbench.planning.draft import Draft
from blanketbench.planning.restated import is_function
from blanketbench.planning.shifts import differ

A_WEIGHT = re.compile(
    r"^(samp\w*?|survey|svy|final|person|per|pop\w*?|design|hh|household|ip|[psf])[\W_]?(wt|wgt|"
    r"weights?)\d*$|^(wt(mec|int)\w+|wgt|pw|ipw|wtfa\w*|pwgtp|wtss\w*)$",
    re.IGNORECASE,
)
ANY_WEIGHT = re.compile(r"^(w|wt|weights?)$", re.IGNORECASE)
BODY_SPREAD = 0.35  # of the mean; bodies vary less, and weights that vary so little hardly matter


def ask_about_weights(draft: Draft, plan: Plan, seed: int) -> None:
    """Only where using one would change the answer."""
    if plan.rows.design.weights is not None:
        return
    leading = [plan.place(draft.outcome), plan.place(draft.exposure)]
    for place, column in enumerate(plan.rows.table.present.columns):
        if (
            place in leading
            or column.name in {*draft.vouched, draft.lever}
            or not is_likely_weight(column)
        ):
            continue
        others = (c for c in draft.having(Role.ADJUSTED) if c is not column and c.is_measurement)
        is_derived = any(not c.gaps.any() and is_function(column, c) for c in others)
        if is_derived and not A_WEIGHT.search(column.name):  # as age squared is
            continue
        design = plan.rows.design._replace(weights=column.values / column.values.mean())
        target = Target(leading[1], contrasts_in(plan))
        fits = [
            Fit(
                Sample(rows, leading, seed, plan.question.horizon), target, plan.adjusted, 3
            ).estimates
            for rows in (plan.rows, plan.rows._replace(design=design))
        ]
        if differ(*fits):
            cure = f"If it is one, give {flag('weights', column.name)}"
            cure = "Weights are not supported with --event" if draft.aside("event") else cure
            raise Unsettled(
                [column.name],
                f"{column.name!r} looks like a sampling weight, and using it would change the "
                f"answer. {cure}. If it is an ordinary column, give {flag('adjust', column.name)}.",
            )
        draft.remark(column.name, "as a sampling weight it would hardly change the answer")


def is_likely_weight(column: Column) -> bool:
    if column.labels or column.gaps.any() or column.levels[0] < 0 or len(column.levels) < 2:
        return False
    is_spread = (
        np.std(column.values) > BODY_SPREAD * np.mean(column.values) and column.levels[0] > 0
    )
    may_be = is_spread and (ANY_WEIGHT.search(column.name) or could_be_weight(column))
    return bool(may_be or A_WEIGHT.search(column.name))
