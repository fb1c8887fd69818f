"""Read a user's table, settle its missing values, and number its states."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.data.binning import bin_column
from blanketbench.data.reading.columns import USED, Column, classify_columns
from blanketbench.data.reading.layout import find_table
from blanketbench.data.reading.options import Reading
from blanketbench.data.reading.sources import read_grid
from blanketbench.errors import InputError

MOST_DROPPED = 0.1  # of the rows, by the "auto" policy
MISSING_STATE = "(missing)"


class Table(NamedTuple):
    names: list[str]
    codes: np.ndarray  # [variable, row]
    labels: list[list[str]]  # [variable, state]
    values: np.ndarray | None  # the unbinned table, if it is continuous
    columns: pd.DataFrame  # what `inspect` prints, for every column of the file
    notes: list[str]

    @property
    def extent(self) -> str:
        variables, rows = self.codes.shape
        return f"{rows:,} rows and {variables} of {len(self.columns)} columns are usable."


def read_table(source: str, reading: Reading) -> Table:
    grid = read_grid(source, reading)
    text, layout_notes = find_table(grid, reading)
    if len(text) < 2:
        raise InputError(f"the table has {'only one row' if len(text) else 'no rows'} of data")
    if text.shape[1] < 2:
        raise InputError("the table has only one column: if that is wrong, give --separator")
    columns = classify_columns(text, reading, grid.decimal)
    rows, missing_notes = _rows_to_keep(_usable(columns), reading.missing)
    columns = [_after_dropping(column, rows) for column in columns]
    used = _usable(columns)
    coded = {column.name: _encode(column, rows, reading.bins) for column in used}
    return Table(
        names=list(coded),
        codes=np.array([codes for codes, _ in coded.values()], np.int32),
        labels=[labels for _, labels in coded.values()],
        values=_unbinned(used, rows),
        columns=_describe(columns, coded),
        notes=grid.notes + layout_notes + missing_notes,
    )


def _usable(columns: list[Column]) -> list[Column]:
    used = [column for column in columns if column.kind in USED]
    if all(column.values.isna().all() for column in columns):
        raise InputError("every value in the table is missing")
    if len(used) < 2:
        aside = [
            f"{column.name!r} ({column.kind})" for column in columns if column.kind not in USED
        ]
        raise InputError(
            f"a graph needs two usable columns, and these are set aside: {', '.join(aside[:10])}; "
            "--categorical or --continuous keeps one"
        )
    return used


def _rows_to_keep(used: list[Column], policy: str) -> tuple[np.ndarray, list[str]]:
    complete = np.logical_and.reduce([column.values.notna().to_numpy() for column in used])
    if complete.all():
        return complete, []
    count = f"{(~complete).sum():,} of {len(complete):,} rows have a missing value"
    count += f", most often in {min(used, key=lambda column: column.values.count()).name!r}"
    if policy == "category" or (policy == "auto" and (~complete).mean() > MOST_DROPPED):
        note = f"{count}; missing is a state of its own (--missing drop leaves them out)."
        return np.ones_like(complete), [note]
    if complete.sum() < 2:
        raise InputError(f"{count}, so dropping them leaves nothing: use --missing category")
    return complete, [f"{count}; they are left out (--missing category keeps them)."]


def _after_dropping(column: Column, rows: np.ndarray) -> Column:
    if column.kind in USED and not rows.all() and column.values[rows].nunique() < 2:
        return column._replace(kind="constant", note="set aside: it never varies in complete rows")
    return column


def _encode(column: Column, rows: np.ndarray, bins: int) -> tuple[np.ndarray, list[str]]:
    values = column.values[rows]
    known = values.notna().to_numpy()
    if column.kind == "continuous":
        found, limits = bin_column(values[known].to_numpy(float), bins)
        labels = [f"up to {limit:g}" for limit in limits] + [f"over {limits[-1]:g}"]
    else:
        # By first appearance or by value, never by spelling, which must not change a result.
        found, states = pd.factorize(values[known], sort=values.dtype.kind == "f")
        labels = [re.sub(r"(?<=\d)\.0$", "", str(state)) for state in states]
    codes = np.full(len(values), len(labels))
    codes[known] = found
    return codes, labels + [MISSING_STATE] * (not known.all())


def _unbinned(used: list[Column], rows: np.ndarray) -> np.ndarray | None:
    """Continuous: most columns are, the rest are numbers or binary, and none has gaps."""
    if sum(column.kind == "continuous" for column in used) < max(3, 0.75 * len(used)):
        return None
    numbers = []
    for column in (column.values[rows] for column in used):
        if column.isna().any() or (column.dtype.kind != "f" and column.nunique() > 2):
            return None
        numbers.append(column if column.dtype.kind == "f" else pd.factorize(column)[0])
    return np.array(numbers, float)


def _describe(
    columns: list[Column], coded: dict[str, tuple[np.ndarray, list[str]]]
) -> pd.DataFrame:
    rows = []
    first_seen: dict[int, str] = {}
    for column in columns:
        notes = [column.note]
        if column.name in coded:
            if column.kind == "continuous":
                notes.append("binned: " + ", ".join(coded[column.name][1]))
            exact = column.values if column.kind == "continuous" else pd.factorize(column.values)[0]
            original = first_seen.setdefault(hash(np.asarray(exact).tobytes()), column.name)
            notes.append(f"duplicate of {original!r}" if original != column.name else "")
        states = len(coded[column.name][1]) if column.name in coded else column.values.nunique()
        gaps = int(column.values.isna().sum())
        rows.append([column.name, column.kind, states, gaps, "; ".join(filter(None, notes))])
    return pd.DataFrame(rows, columns=["column", "kind", "states", "missing", "note"])
