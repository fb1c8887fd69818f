"""Columns that follow exactly from others: copies, rescalings and sums."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blanketbench.checks.warning import TableWarning, flag, some_of
from blanketbench.core.table import Column, Scale, Table
from blanketbench.models.regression import least_squares

JUDGED_ROWS, SPARE_ROWS = 2000, 15
ROUNDING = 1e-4  # of a column's variance
LEAST_WEIGHT, MOST_WARNINGS = 0.01, 3


class Derived(NamedTuple):
    name: str
    sources: list[str]

    @property
    def words(self) -> str:
        kind = "a copy" if len(self.sources) == 1 else "a weighted sum"
        return f"{kind} of {some_of(self.sources)}"


def derived_warnings(found: list[Derived]) -> list[TableWarning]:
    harm = "One can then stand in for another, which hides their edges or splits them."
    if len(found) > MOST_WARNINGS:
        names = [copy.name for copy in found]
        message = (
            f"{some_of(names)} are copies or weighted sums of other columns. {harm} "
            "`blanketbench inspect` shows of which, and --exclude sets one aside."
        )
        return [TableWarning("deterministic", names, message)]
    return [
        TableWarning(
            "deterministic",
            [copy.name, *copy.sources],
            f"{copy.name!r} is {copy.words}. {harm} {flag('exclude', copy.name)} sets it aside.",
        )
        for copy in found
    ]


def find_derived(table: Table) -> list[Derived]:
    rows = np.arange(0, table.rows, -(-table.rows // JUDGED_ROWS))
    columns = [column.take(rows) for column in table.columns]
    found = {copy.name: copy for copy in _recodings(columns)}
    numbers = [
        column for column in columns if column.scale != Scale.NOMINAL and column.name not in found
    ]
    if len(numbers) > 1:
        found |= {copy.name: copy for copy in _rescalings(numbers)}
        found |= {copy.name: copy for copy in _sums([n for n in numbers if n.name not in found])}
    return [found[name] for name in table.names if name in found]


def _recodings(columns: list[Column]) -> Iterator[Derived]:
    """Categories that split the rows alike, whatever their labels."""
    first_seen: dict[bytes, str] = {}
    for column in (column for column in columns if column.is_category):
        _, firsts, places, counts = np.unique(column.places(), True, True, True)
        if len(places) - counts.max() >= SPARE_ROWS / 3 and len(counts) < len(places) / 2:
            original = first_seen.setdefault(firsts[places].tobytes(), column.name)
            if original != column.name:
                yield Derived(column.name, [original])


def _rescalings(columns: list[Column]) -> Iterator[Derived]:
    """Each pair is judged on the rows where both are known."""
    seen, values = np.array([~column.gaps for column in columns], float), _standardised(columns)
    together, sums = np.maximum(seen @ seen.T, 1), values @ seen.T
    covariances = values @ values.T - sums * sums.T / together
    variances = values**2 @ seen.T - sums**2 / together
    is_copy = covariances**2 > (1 - ROUNDING) * variances * variances.T + 1e-6
    is_telling = np.array([len(column.levels) > 2 for column in columns])
    is_copy = np.tril(is_copy & (together >= SPARE_ROWS) & is_telling, -1)
    for copy in np.flatnonzero(is_copy.any(axis=1)):
        yield Derived(columns[copy].name, [columns[is_copy[copy].argmax()].name])


def _sums(columns: list[Column]) -> Iterator[Derived]:
    """Each column against the earlier ones, on the rows where all are known."""
    columns = [column for column in columns if column.gaps.mean() < 0.5]
    complete = ~np.any([column.gaps for column in columns], axis=0)
    if len(columns) < 3 or complete.sum() < 2 * len(columns) + SPARE_ROWS:
        return
    values = _standardised([column.take(complete) for column in columns])
    products = values @ values.T / complete.sum()
    factor = np.linalg.cholesky(products + 1e-9 * np.eye(len(columns)))
    is_derived = factor.diagonal() ** 2 < ROUNDING
    for place in np.flatnonzero(is_derived & (products.diagonal() > 0.5)):
        earlier = np.flatnonzero(~is_derived[:place])
        weights = least_squares(values[earlier].T, values[place])
        sources = [columns[source].name for source in earlier[np.abs(weights) > LEAST_WEIGHT]]
        yield Derived(columns[place].name, sources)


def _standardised(columns: list[Column]) -> np.ndarray:
    values = np.ma.masked_invalid([column.values for column in columns])
    values = values / np.abs(values).max(axis=1, keepdims=True)  # or squares could overflow
    return (
        (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    ).filled(0)
