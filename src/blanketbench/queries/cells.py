"""A user's cells as a study's values, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.table import Column, Scale
from blanketbench.core.words import some
from blanketbench.models.conditional import has_chances
from blanketbench.reading.tables import MISSING_STATE


def values_of(column: Column, cells: pd.Series | Sequence[Any], where: str) -> np.ndarray:
    """A gap is NaN. A level may differ from the table's in its spacing and letter case."""
    given = pd.Series(list(cells), dtype=object)
    words = given.map(_tidy, na_action="ignore").replace("", np.nan)
    known = {_tidy(column.label(level)): level for level in column.levels if has_chances(column)}
    if is_boolean(column):
        known |= {"0": known["false"], "1": known["true"]}
    if MISSING_STATE in known:
        words = words.fillna(MISSING_STATE)
    numbers = pd.to_numeric(given.where(words.notna()), errors="coerce").astype(float)
    if column.labels:
        values = words.map(known).astype(float)
        values = values.fillna(numbers.map("{:g}".format).map(known).astype(float))
    else:
        values = numbers.where(numbers.isin(column.levels) if known else np.isfinite(numbers))
    if (is_wrong := words.notna() & values.isna()).any():
        levels = some([repr(column.label(level)) for level in column.levels])
        expected = f"it has the levels {levels}" if known else "it takes a finite number"
        first = int(is_wrong.argmax())
        where += f", row {cells.index[first]}" if isinstance(cells, pd.Series) else ""
        raise InputError(f"{where}: {column.name!r} cannot be {given[first]!r}: {expected}")
    return values.to_numpy()


def _tidy(cell: Any) -> str:
    return " ".join(str(cell).split()).casefold()


def is_boolean(column: Column) -> bool:
    return sorted(map(_tidy, column.labels.values())) == ["false", "true"]


def cells_of(column: Column, values: np.ndarray) -> Any:
    if column.labels:
        words = [column.labels[value] for value in values]
        if is_boolean(column):
            return [_tidy(word) == "true" for word in words]
        order = list(map(column.label, column.levels))
        return pd.Categorical(words, order, True) if column.scale == Scale.ORDINAL else words
    is_whole = column.scale != Scale.REAL and not (values % 1).any()
    return values.astype(int) if is_whole else values
