"""What every format is read into."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute

from blanketbench.core.errors import InputError
from blanketbench.reading.options import MOST_COLUMNS, MOST_ROWS

MOST_DECLARED = 50  # levels; more than that are likelier to be names
MARGIN = 100  # of rows and columns, for titles and padding that are not part of the table
TEXT = pd.StringDtype("pyarrow")
NOT_CELLS = (bytes, bytearray, list, tuple, set, dict, np.ndarray)


class Categories(NamedTuple):
    levels: list[str]
    ordered: bool


class Grid(NamedTuple):
    cells: pd.DataFrame  # by line number: stripped text, NaN past a short line's end; or numbers
    notes: list[str]
    names: list[str] | None = None  # where the format itself names the columns
    decimal: str | None = None  # where the format itself has numbers
    categories: Mapping[int, Categories] = {}  # by position, where the format declares them
    unreadable: Sequence[int] = ()  # the positions of columns that hold bytes or lists
    is_typed: bool = False  # the format has its own mark for a gap


def check_size(rows: int, columns: int, margin: int = 0) -> None:
    if columns > MOST_COLUMNS + margin:
        raise InputError(
            f"the table has more than {MOST_COLUMNS:,} columns: keep those that matter"
        )
    if rows > MOST_ROWS + margin:
        raise InputError(f"the table has more than {MOST_ROWS:,} rows: take a random sample")


@contextmanager
def as_input_error(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except ModuleNotFoundError as error:
        needs = f"reading {kind} files needs {error.name}"
        raise InputError(f"{needs}: pip install {error.name}") from None
    except Exception as error:  # each parser raises whatever its first stumble happens to be
        raise InputError(f"{path.name} is not a readable {kind} file: {error}") from None


def frame_of_rows(rows: Iterable[tuple[int, list[str]]]) -> pd.DataFrame:
    """Each row comes with its line number."""
    rows, parts = iter(rows), []
    while chunk := dict(islice(rows, 20_000)):
        parts.append(_stripped(zip_longest(*chunk.values()), list(chunk)))
    return pd.concat(parts) if parts else pd.DataFrame()


def typed_grid(table: pd.DataFrame, *notes: str) -> Grid:
    """A named index counts as a column, unless one already has its name."""
    check_size(*table.shape)
    named = [name for name in table.index.names if name and name not in table.columns]
    table = table.reset_index(named) if named else table
    columns = [column for _, column in table.items()]
    unreadable = [
        place
        for place, column in enumerate(columns)
        if column.dtype == object and any(isinstance(cell, NOT_CELLS) for cell in column)
    ]
    for place in unreadable:
        columns[place] = columns[place].map(lambda _: "(data)", "ignore")
    categories = {
        place: Categories(_texts(kind.categories).tolist(), kind.ordered)
        for place, kind in enumerate(table.dtypes)
        if isinstance(kind, pd.CategoricalDtype)
        and (kind.ordered or len(kind.categories) <= MOST_DECLARED)
    }
    cells = pd.DataFrame(dict(enumerate(map(_typed_cells, columns))), range(1, len(table) + 1))
    return Grid(
        cells, list(notes), list(map(str, table)), ".", categories, unreadable, is_typed=True
    )


def _typed_cells(column: pd.Series) -> Any:
    """Numbers stay numbers, but for large whole ones, which may spell a date or a code."""
    is_plain = column.dtype == np.float64 or (column.dtype == np.int64 and column.abs().max() < 1e4)
    return column.to_numpy() if is_plain else _texts(column).fillna("")


def is_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "fi"


def as_text(column: pd.Series) -> pd.Series:
    return pd.Series(_texts(column), column.index).fillna("") if is_numbers(column) else column


def _stripped(columns: Iterable[Iterable[object]], lines: Sequence[int]) -> pd.DataFrame:
    return pd.DataFrame(
        {place: _texts(column) for place, column in enumerate(columns)}, lines, copy=False
    )


def _texts(cells: Iterable[object]) -> pd.arrays.ArrowStringArray:
    is_text = isinstance(cells, tuple)  # as rows give it; a typed column is written out first
    plain = pyarrow.array(
        cells if is_text else pd.Series(cells, dtype=TEXT).array, pyarrow.large_string()
    )
    return pd.arrays.ArrowStringArray(pyarrow.compute.utf8_trim_whitespace(plain))
