"""A few extreme cells that carry an effect."""

from typing import NamedTuple

import numpy as np

from blanketbench.checks.warning import TableWarning
from blanketbench.core.words import some
from blanketbench.effects.cases import LabelledCase
from blanketbench.effects.fit import Fit
from blanketbench.effects.intervals import Estimate, pool
from blanketbench.effects.terms import fences
from blanketbench.models.regression import Link

# In standard errors without the cells: how far they move the estimate, or its own error.
SUSPECTED, CARRYING = 1.5, 2.0


class Outliers(NamedTuple):
    warning: TableWarning
    without: LabelledCase


def find_outliers(fit: Fit) -> Outliers | None:
    sample, extreme = fit.sample, {}
    numbers, lines = sample.source.numbers, sample.source.lines
    # A time of follow-up counts by its rank alone.
    for place in [*sample.leading[sample.horizon is not None :], *fit.adjusted]:
        column = sample.table.columns[place]
        low, high = fences(column)
        if (outside := fit.rows & ((column.values < low) | (column.values > high))).any():
            extreme[place] = outside
    if not extreme:
        return None
    # One regression is enough to clear most tables.
    plain = fit.regression(fit.tables[0])._replace(link=Link.IDENTITY)

    def plainly_without(rows: np.ndarray) -> list[Estimate]:
        return pool([plain.moments(~rows[fit.rows])]).estimates()

    with_all = plainly_without(np.zeros_like(fit.rows))

    def is_suspect(rows: np.ndarray) -> bool:
        return _carry(with_all, plainly_without(rows), SUSPECTED)

    if not is_suspect(np.any(list(extreme.values()), axis=0)):
        return None
    extreme = {place: rows for place, rows in extreme.items() if is_suspect(rows)} or extreme
    rows = np.any(list(extreme.values()), axis=0)
    refitted = type(fit)(sample.take(~rows), fit.target, fit.adjusted)
    if not _carry(fit.estimates, refitted.estimates, CARRYING):
        return None

    cells = sorted(
        (numbers[row], lines[row], sample.table.columns[place].values[row], place)
        for place, outside in extreme.items()
        for row in np.flatnonzero(outside)
    )
    described = [
        f"{sample.table.names[place]!r} is {value:g} in row {number}"
        + (f" (line {line})" if line != number else "")
        for number, line, value, place in cells
    ]
    these = ("rows " if rows.sum() > 1 else "row ") + some(list(map(str, np.sort(numbers[rows]))))
    message = (
        f"Extreme cells carry the effect: {some(described)}. Without {these} it is "
        f"{some(list(map(str, refitted.estimates)))}. Check them against their source."
    )
    warning = TableWarning("outliers", [sample.table.names[place] for place in extreme], message)
    return Outliers(warning, LabelledCase(f"without {these}", "", refitted))


def _carry(with_them: list[Estimate], without: list[Estimate], errors: float) -> bool:
    return any(
        max(abs(whole.effect - rest.effect), whole.error) > errors * rest.error
        for whole, rest in zip(with_them, without, strict=True)
    )
