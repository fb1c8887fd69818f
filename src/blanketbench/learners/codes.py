"""Categorical tables as integer codes."""

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError

FEW_STATES = 1000


def encode(frame: pd.DataFrame) -> np.ndarray:
    """`codes[variable, row]`, each column's observed states numbered from 0."""
    _check_shape(frame)
    # A shortcut for our own bins, which are small whole numbers.
    if set(frame.dtypes.tolist()) <= {np.dtype(np.int32), np.dtype(np.int64)}:
        cells = frame.to_numpy().T
        if cells.min() >= 0 and (width := int(cells.max()) + 1) <= min(len(frame), FEW_STATES):
            places = cells + np.arange(0, len(cells) * width, width)[:, None]
            is_seen = np.zeros((len(cells), width), np.int32)
            is_seen.put(places, 1)
            return (is_seen.cumsum(axis=1, dtype=np.int32) - 1).take(places)
    _check_complete(frame)
    codes = np.empty(frame.shape[::-1], np.int32)
    for variable, (name, column) in enumerate(frame.items()):
        codes[variable], states = pd.factorize(column, sort=True)
        if not isinstance(column.dtype, pd.CategoricalDtype) and _is_continuous(states):
            raise InputError(
                f"column {name!r} is continuous: bin it first, for example with "
                f"pandas.qcut(frame[{name!r}], 3, labels=False, duplicates='drop')"
            )
    return codes


def check_table(frame: pd.DataFrame) -> None:
    _check_shape(frame)
    _check_complete(frame)


def _check_shape(frame: pd.DataFrame) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    if frame.empty:
        raise InputError("the table is empty")
    if len(set(frame.columns.tolist())) < len(frame.columns):
        name = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"column name {name!r} is used twice: rename one")


def _check_complete(frame: pd.DataFrame) -> None:
    missing = frame.isna()
    if missing.to_numpy().any():
        raise InputError(
            f"column {missing.any().idxmax()!r} has missing values: drop those rows, "
            "or fill them with a category of their own"
        )


def _is_continuous(states: pd.Index) -> bool:
    if states.inferred_type in ("datetime64", "timedelta64", "complex"):
        return True
    if states.inferred_type not in ("floating", "mixed-integer-float", "decimal"):
        return False
    # Whole numbers turn into floats after any missing value; a few of them are still categories.
    values = states.to_numpy(float)
    return len(values) > 20 or not np.array_equal(values, np.round(values))
