"""Rows in the order of time, which the user did not declare."""

import numpy as np

from blanketbench.checks.serial import find_series
from blanketbench.checks.warning import flag
from blanketbench.effects.plan import Unsettled
from blanketbench.planning.draft import Draft
from blanketbench.planning.errors import stretches

PLAIN_Z = 2.5  # of each of two correlations between neighbours
HARMLESS = 1 / 3  # such a correlation, in a file's order, adds a quarter to the variance
WANDERING = 0.8  # such a correlation; from here on, no stretch is long enough to forget the last


def settle_series(draft: Draft) -> None:
    """It matters only if both the exposure and the outcome resemble their neighbours."""
    rows = draft.rows
    if rows.design.clusters is not None:
        return
    left = np.array([draft.residuals(draft.lever), draft.residuals(draft.outcome, draft.exposure)])
    least = PLAIN_Z / np.sqrt(left.shape[1])
    for name, _, _, times, _ in draft.aside("date"):
        if times is not None and not np.isnan(times).any() and _persistence(left, times) > least:
            if len(np.unique(times)) < len(times):
                return draft.cluster(stretches(times), f"block of consecutive values of {name}")
            raise _wandering(draft, f"in the order of {name!r}", f"Give {flag('time', name)}.")
    persistence, in_file = _persistence(left, rows.numbers), np.argsort(rows.numbers)
    # Rows that were only sorted, or stacked, resemble their neighbours too.
    if persistence <= max(least, HARMLESS) or not find_series(rows.table.take(in_file), {}, None):
        return None
    if persistence < WANDERING:
        return draft.cluster(stretches(rows.numbers), "block of consecutive rows")
    counting = [
        one.name
        for one in draft.aside("identifier")
        if one.values is not None and (np.diff(one.values[in_file]) > 0).all()
    ]
    cure = f"Give {flag('time', counting[0])}." if counting else "Add their times, as the --time."
    raise _wandering(draft, "down the file", cure)


def _persistence(series: np.ndarray, times: np.ndarray) -> float:
    ordered = series[:, np.argsort(times, kind="stable")]
    return float(
        np.min(np.sum(ordered[:, 1:] * ordered[:, :-1], 1) / (np.sum(ordered**2, 1) + 1e-12))
    )


def _wandering(draft: Draft, where: str, cure: str) -> Unsettled:
    names = [draft.exposure, draft.outcome]
    return Unsettled(
        names,
        f"{names[0]!r} and {names[1]!r} both drift {where}, and such series look linked when they "
        f"are not. {cure}",
        "serial",
    )
