"""The data frame that a learner gets of a table."""

import numpy as np
import pandas as pd

from blanketbench.core.table import Column, Scale, Table
from blanketbench.learners.method import View


def frame_of(table: Table, view: View) -> pd.DataFrame:
    """Every row of the table. `rows_of` says which of them the learner gets."""
    if view == View.AS_IS:
        return pd.DataFrame({column.name: _typed(column) for column in table.columns})
    cells = table.numbers() if view == View.NUMBERS else table.bins.codes
    return pd.DataFrame(cells.T, columns=table.names)


def rows_of(table: Table, view: View) -> np.ndarray:
    return np.ones(table.rows, bool) if view == View.AS_IS else table.bins.rows


def columns_of(frame: pd.DataFrame) -> list[Column]:
    """Undo the `AS_IS` view. Plain integers are states, as in the binned view and in probes."""
    columns = []
    for name, series in frame.items():
        if isinstance(series.dtype, pd.Int64Dtype):
            scale, values = Scale.COUNT, series.to_numpy(float, na_value=np.nan)
        elif series.dtype.kind == "f":
            scale, values = Scale.REAL, series.to_numpy(float)
        else:
            categories = pd.Categorical(series)
            scale = Scale.ORDINAL if categories.ordered else Scale.NOMINAL
            scale = Scale.BINARY if len(categories.categories) == 2 else scale
            values = np.where(categories.codes < 0, np.nan, categories.codes)
        columns.append(Column(name, scale, values))
    return columns


def _typed(column: Column) -> object:
    if column.is_category:
        labels = [column.labels.get(level, f"{level:.15g}") for level in column.levels]
        return pd.Categorical.from_codes(column.places(), labels, column.scale == Scale.ORDINAL)
    return pd.array(column.values, "Int64") if column.scale == Scale.COUNT else column.values
