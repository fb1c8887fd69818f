"""A column in new rows, from whichever other columns each row has."""

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.models.conditional import NumberGiven, has_chances
from blanketbench.queries.cells import values_of
from blanketbench.queries.fitted import Fitted
from blanketbench.reading.names import column_named, matching

ROWS_AT_A_TIME = 10_000


def predict(fitted: Fitted, rows: pd.DataFrame, target: int, known: list[str]) -> pd.DataFrame:
    """`known` are all the columns of the study's file, in use or not."""
    for name in rows:
        column_named(str(name), known, "predict")
    values, column = _values(fitted, rows, target), fitted.columns[target]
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


def _values(fitted: Fitted, rows: pd.DataFrame, target: int) -> np.ndarray:
    """The target is never read from the rows."""
    values, read = np.full((len(fitted.names), len(rows)), np.nan), set()
    for name, cells in rows.items():
        for place in map(fitted.names.index, matching(str(name), fitted.names)[:1]):
            if place in read:
                raise InputError(f"predict: the rows have {fitted.names[place]!r} twice")
            if place != target:
                read.add(place)
                values[place] = values_of(fitted.columns[place], cells.tolist(), "predict")
    return values
