"""A column in new rows, from whichever other columns each row has."""

import warnings

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.table import Column, Scale
from blanketbench.core.words import counted
from blanketbench.models.conditional import NumberGiven, has_chances
from blanketbench.queries.cells import values_of
from blanketbench.queries.fitted import Fitted
from blanketbench.reading.description import LEVEL_OF
from blanketbench.reading.names import column_named

ROWS_AT_A_TIME = 10_000


def predict(
    fitted: Fitted, rows: pd.DataFrame, target: int, described: pd.DataFrame
) -> pd.DataFrame:
    """`described` are all the columns of the study's file, in use or not."""
    known = described["column"].tolist()
    rows = rows.set_axis([column_named(str(name), known, "predict") for name in rows], axis=1)
    if rows.columns.has_duplicates:
        raise InputError(
            f"predict: the rows have {rows.columns[rows.columns.duplicated()][0]!r} twice"
        )
    values, column = np.full((len(fitted.names), len(rows)), np.nan), fitted.columns[target]
    for place, own in enumerate(fitted.columns):
        if place != target:
            values[place] = _within_reach(own, _values(own, rows, described))
    used = fitted.by_promise(target, np.flatnonzero(~np.isnan(values).all(axis=1)).tolist())
    headings = list(map(column.label, column.levels)) if has_chances(column) else None
    found = np.empty((len(rows), len(headings or range(3))))
    # Rows that lack the same columns share a regression on the others.
    patterns, kinds = np.unique(~np.isnan(values[used]).T, axis=0, return_inverse=True)
    for kind, has in enumerate(patterns):
        model, alike = fitted.given(target, np.array(used, int)[has].tolist()), kinds == kind
        for part in np.array_split(np.flatnonzero(alike), alike.sum() // ROWS_AT_A_TIME + 1):
            ends = [model.interval(values[:, part])] if isinstance(model, NumberGiven) else []
            found[part] = np.vstack([model.predict(values[:, part]), *ends]).T
    return pd.DataFrame(found, rows.index, headings or ["mean", "low", "high"])


def _values(column: Column, rows: pd.DataFrame, described: pd.DataFrame) -> np.ndarray:
    if column.name in rows:
        return values_of(column, rows[column.name], "predict")
    values, offs = np.full(len(rows), np.nan), []
    dummies = described.loc[described["note"] == LEVEL_OF.format(column.name), "column"]
    for state, name in enumerate(dummies):
        flag = Column(name, Scale.BINARY, np.arange(2.0), {0: "False", 1: "True"})
        is_on = values_of(flag, rows[name], "predict") if name in rows else values * np.nan
        if (~np.isnan(values) & (is_on == 1)).any():
            raise InputError(f"predict: a row has {name!r} and another level of {column.name!r}")
        values[is_on == 1] = state
        offs.append(is_on == 0)
    if offs and len(dummies) in column.levels:  # the level that has no dummy
        values[np.all(offs, axis=0)] = len(dummies)
    return values


def _within_reach(column: Column, values: np.ndarray) -> np.ndarray:
    """A value further from the table's than these are from each other is a code, or a slip."""
    low, high = column.levels[[0, -1]]
    if (is_far := np.abs(values - (low + high) / 2) > 1.5 * (high - low)).any():
        warnings.warn(
            f"{column.name!r} is {values[is_far][0]:g} in a row, and the table has only {low:g} to "
            f"{high:g}. {counted(is_far.sum(), 'such value')} counted as missing.",
            stacklevel=4,
        )
    return np.where(is_far, np.nan, values)
