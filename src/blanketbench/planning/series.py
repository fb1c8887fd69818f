"""Rows in the order of time, which the user did not declare."""

import re
from itertools import product

import numpy as np

from blanketbench.checks.serial import find_series
from blanketbench.checks.warning import flag
from blanketbench.core.table import Column, Scale
from blanketbench.effects.plan import Unsettled
from blanketbench.planning.draft import Draft
from blanketbench.planning.errors import stretches
from blanketbench.reading.times import are_years

A_MONTH = re.compile(r"mo(n(th)?)?|q(tr|uarter)?|week", re.IGNORECASE)
PLAIN_Z = 2.5  # of each of two correlations between neighbours
HARMLESS = 1 / 3  # such a correlation, in a file's order, adds a quarter to the variance
WANDERING = 0.8  # such a correlation; from here on, no stretch is long enough to forget the last


def settle_series(draft: Draft) -> None:
    """It matters only if both the exposure and the outcome resemble their neighbours."""
    rows = draft.rows
    if rows.design.clusters is not None:
        return
    left = _left(draft)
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


def refuse_drift_by_month(draft: Draft) -> None:
    """A year and a month that name each row are one series, and no panel."""
    columns = [c for c in draft.rows.table.present.columns if not c.gaps.any()]
    columns += [
        Column(c.name, Scale.REAL, c.values) for c in draft.aside("date") if c.values is not None
    ]
    years = [column for column in columns if are_years(column.values)]
    months = [column for column in columns if A_MONTH.fullmatch(column.name)]
    for year, month in product(years, months) if draft.rows.dependence.steps is None else ():
        times = year.values * len(month.levels) + month.places()
        if len(np.unique(times)) == len(times) and _persistence(_left(draft), times) > HARMLESS:
            cure = f"Join {year.name!r} and {month.name!r} in one date, and give it as the --time."
            raise _wandering(draft, "over the months", cure)


def _left(draft: Draft) -> np.ndarray:
    return np.array([draft.residuals(draft.lever), draft.residuals(draft.outcome, draft.exposure)])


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
