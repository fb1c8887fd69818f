"""A time series as a table in which each row also holds its own past."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.knowledge import Given
from blanketbench.core.table import Bins, Column, Table


def earlier_rows(steps: np.ndarray, lag: int) -> np.ndarray:
    """For each row, the one that lies `lag` steps before it, or -1."""
    return pd.Index(steps).get_indexer(steps - lag)


def rows_with_past(steps: np.ndarray, lags: int) -> np.ndarray:
    return np.all([earlier_rows(steps, lag) >= 0 for lag in range(1, lags + 1)], axis=0)


def lagged(table: Table, steps: np.ndarray, lags: int, calendar: list[Column]) -> Table:
    """Every row, with the columns' earlier values and then the `calendar`, as given columns.

    Only `rows_with_past` are of use.
    """
    parts, given = [table], []
    for lag in range(1, lags + 1):
        parts.append(table.take(earlier_rows(steps, lag)))
        given += [Given(lag_name(name, lag), name, lag) for name in table.names]
    if calendar:
        parts.append(Table.from_columns(calendar))
        given += [Given(column.name) for column in calendar]
    names = [*table.names, *(given_column.name for given_column in given)]
    if clashes := set(table.names).intersection(names[len(table.names) :]):
        raise InputError(f"--time makes its own column {min(clashes)!r}: --exclude or rename yours")
    columns = [column for part in parts for column in part.columns]
    bins = Bins(
        codes=np.vstack([part.bins.codes for part in parts]),
        labels=[labels for part in parts for labels in part.bins.labels],
        rows=np.all([part.bins.rows for part in parts], axis=0),
    )
    renamed = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    return Table(renamed, bins, tuple(given))


def lag_name(name: str, lag: int) -> str:
    return f"{name} (lag {lag})" if lag else name


def lagged_names(table: Table, places: Sequence[int], earlier: int) -> str:
    """Those columns, as seen from so many steps later."""
    origins = ((table.origins[place], table.names[place]) for place in places)
    return ", ".join(
        lag_name(origin.name, origin.lag + earlier) if origin.name else name
        for origin, name in origins
    )
