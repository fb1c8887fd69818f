"""A few extreme cells that carry an effect."""

from dataclasses import replace

import numpy as np

from blanketbench.checks.warning import TableWarning, flag
from blanketbench.core.table import Column
from blanketbench.core.words import some
from blanketbench.effects.fit import Fit
from blanketbench.effects.intervals import Estimate, pool
from blanketbench.effects.results import Case, Doubt
from blanketbench.effects.terms import fences

# In standard errors without the cells: how far they move the estimate, or its own error.
SUSPECTED, CARRYING = 1.5, 2.0


def find_outliers(fit: Fit) -> Doubt | None:
    sample, extreme = fit.sample, {}
    numbers, lines = sample.source.numbers, sample.source.lines
    # A time of follow-up counts by its rank alone.
    for place in [*sample.leading[sample.horizon is not None :], *fit.adjusted]:
        column = sample.table.columns[place]
        is_doubted = fit.rows & ~np.isin(column.values, sample.source.vouched)
        if (outside := is_doubted & _is_extreme(column)).any():
            extreme[place] = outside
    if not extreme:
        return None
    # One regression is enough to clear most tables.
    plain = fit.regression(fit.tables[0]).linear(has_curves=False)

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
    values = dict.fromkeys(repr(float(cell[2])).removesuffix(".0") for cell in cells)
    keep, drop = (" ".join(flag(name, value) for value in values) for name in ("not-na", "na"))
    message = (
        f"The estimate depends on a few outliers: {some(described)}. Check them against their "
        f"source. If they are mistakes, give {drop}; if they are right, {keep}."
    )
    cases = [
        Case("with every row", keep, fit.estimates),
        Case(f"without {these}", drop, refitted.estimates),
    ]
    return Doubt(TableWarning("outliers", [sample.table.names[n] for n in extreme], message), cases)


def _is_extreme(column: Column) -> np.ndarray:
    """A long tail, as of costs, is no mistake. So an amount's logarithm must be extreme too."""
    low, high = fences(column)
    is_outside = (column.values < low) | (column.values > high)
    if is_outside.any() and column.levels[0] >= 0:
        logs = replace(column, values=np.log(np.where(column.values > 0, column.values, np.nan)))
        return is_outside & ((column.values < low) | (logs.values > fences(logs)[1]))
    return is_outside


def _carry(with_them: list[Estimate], without: list[Estimate], errors: float) -> bool:
    return any(
        max(abs(whole.effect - rest.effect), whole.error) > errors * rest.error
        for whole, rest in zip(with_them, without, strict=True)
    )
