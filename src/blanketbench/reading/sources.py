"""Cells as text, from a delimited file, a workbook, a Parquet file, a UCI id or a data frame."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import pandas as pd

from blanketbench.errors import InputError
from blanketbench.reading.options import MOST_COLUMNS, MOST_ROWS, UCI_ID, Reading

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"}
# Short texts cannot tell one single-byte code page from another, so only the commonest is guessed.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
MOST_DECLARED = 50  # levels; more than that are likelier to be names
MARGIN = 100  # of rows and columns, for titles and padding that are not part of the table


class Categories(NamedTuple):
    levels: list[str]
    ordered: bool


class Grid(NamedTuple):
    cells: pd.DataFrame  # stripped text by line number; NaN past the end of a short line
    notes: list[str]
    names: list[str] | None = None  # where the format itself names the columns
    decimal: str | None = None  # where the format itself has numbers
    categories: Mapping[int, Categories] = {}  # by position, where the format declares them


def uci_id(source: str) -> int | None:
    match = re.fullmatch(UCI_ID, source)
    return int(match[1]) if match and not Path(source).is_file() else None


def read_grid(source: str | pd.DataFrame, reading: Reading) -> Grid:
    if isinstance(source, pd.DataFrame):
        check_size(*source.shape)
        return _typed_grid(source, "Read from a data frame.")
    path, number = Path(source), uci_id(source)
    if number is not None:
        from blanketbench.reading.uci import download

        return _typed_grid(download(number)[0], f"Downloaded UCI dataset {number}.")
    if not path.is_file():
        raise InputError(f"{source} is {'a folder' if path.is_dir() else 'not there'}: name a file")
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(path, reading)
    if path.suffix.lower() in (".parquet", ".pq"):
        return _read_parquet(path)
    return _read_text(path, reading)


def check_size(rows: int, columns: int, margin: int = 0) -> None:
    if columns > MOST_COLUMNS + margin:
        raise InputError(
            f"the table has more than {MOST_COLUMNS:,} columns: keep those that matter"
        )
    if rows > MOST_ROWS + margin:
        raise InputError(f"the table has more than {MOST_ROWS:,} rows: take a random sample")


def is_text_file(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() not in {*WORKBOOKS, ".parquet", ".pq"}


def read_text(path: Path) -> str:
    return _decode(path, None)[0]


def _read_text(path: Path, reading: Reading) -> Grid:
    text, encoding = _decode(path, reading.encoding)
    lines = list(islice(filter(str.strip, _lines(text)), 40))
    if not lines:
        raise InputError(f"{path.name} is empty")
    separator = reading.separator or _detect_separator(lines)
    # Sizes first, which needs no memory, so that a refusal is quick.
    width = 0
    for count, (_, row) in enumerate(r for r in _rows(text, separator) if any(r[1])):
        width = max(width, len(row))
        check_size(count, width, MARGIN)
    name = {"\t": "tabs", " ": "spaces"}.get(separator, f"'{separator}'")
    note = f"Read as {encoding} text separated by {name} (--encoding and --separator overrule)."
    return Grid(_frame(_rows(text, separator)), [note])


def _decode(path: Path, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return path.read_bytes().decode(encoding).removeprefix("\ufeff"), encoding
        except (LookupError, UnicodeError) as error:
            raise InputError(
                f"cannot read {path.name} with --encoding {encoding}: {error}"
            ) from None
    best = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1).best()
    if best is None or "\0" in str(best):
        raise InputError(
            f"{path.name} is not text in a common encoding: give --encoding, or if it is "
            "a workbook or Parquet file, its proper extension"
        )
    return str(best).removeprefix("\ufeff"), best.encoding.replace("_", "-")


def _lines(text: str) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")


def _detect_separator(lines: list[str]) -> str:
    body = lines[len(lines) // 3 :]  # titles above the table follow no pattern
    sample = "".join(body[: max(2, 20_000 // len(body[-1]))])
    # Commas within numbers are no evidence, if some other mark is on nearly every line too.
    others = [mark for mark in "\t;|" if sum(mark in line for line in body) >= 0.8 * len(body)]
    sample = re.sub(r"(?<=\d),(?=\d)", "", sample) if others else sample
    choices = others + [","] * ("," in sample) or [" "]
    if len(choices) == 1:
        return choices[0]
    import clevercsv  # slow to import, and rarely needed

    dialect = clevercsv.Detector().detect(sample, delimiters=choices)
    return (dialect and dialect.delimiter) or choices[0]


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = _lines(text)
    reader = csv.reader(
        map(str.strip, lines) if separator == " " else lines,
        delimiter=separator,
        skipinitialspace=True,
    )
    start = 1
    try:
        for row in reader:
            if reader.line_num - start > MARGIN:
                raise csv.Error("a quotation mark is never closed")
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {start} cannot be read ({error}): check its quotation marks"
        ) from None


def _frame(rows: Iterable[tuple[int, list[str]]]) -> pd.DataFrame:
    rows, parts = iter(rows), []
    while chunk := dict(islice(rows, 20_000)):
        parts.append(_stripped(zip_longest(*chunk.values()), list(chunk)))
    return pd.concat(parts) if parts else pd.DataFrame()


def _stripped(columns: Iterable[Iterable[object]], lines: Sequence[int]) -> pd.DataFrame:
    texts = (pd.Series(column, dtype="string[pyarrow]").str.strip().array for column in columns)
    return pd.DataFrame(dict(enumerate(texts)), lines)


def _read_workbook(path: Path, reading: Reading) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(str(path))
        if reading.sheet not in (None, *book.sheet_names):
            known = ", ".join(book.sheet_names)
            raise InputError(f"there is no sheet {reading.sheet!r}; choose from {known}")
        names = [reading.sheet] if reading.sheet else book.sheet_names
        sheets = map(book.get_sheet_by_name, names)
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except CalamineError as error:
        raise InputError(f"{path.name} is not a readable workbook: {error}") from None
    check_size(sheet.height, sheet.width, MARGIN)
    rows = ([_cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False))
    note = f"Read sheet {sheet.name!r}"
    note += f", the largest of {len(names)} (--sheet overrules)." if len(names) > 1 else "."
    return Grid(_frame(enumerate(rows, 1)), [note], decimal=".")


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _read_parquet(path: Path) -> Grid:
    import pyarrow
    from pyarrow import parquet

    try:
        stored = parquet.ParquetFile(path)
        check_size(stored.metadata.num_rows, len(stored.schema_arrow), MARGIN)
        table = stored.read().to_pandas()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path.name} is not a readable Parquet file: {error}") from None
    named = [name for name in table.index.names if name]
    return _typed_grid(table.reset_index(named) if named else table, "Read as Parquet.")


def _typed_grid(table: pd.DataFrame, note: str) -> Grid:
    cells = _stripped((column for _, column in table.items()), range(1, len(table) + 1))
    categories = {
        place: Categories(
            _stripped([kind.categories], range(len(kind.categories)))[0].tolist(), kind.ordered
        )
        for place, kind in enumerate(table.dtypes)
        if isinstance(kind, pd.CategoricalDtype)
        and (kind.ordered or len(kind.categories) <= MOST_DECLARED)
    }
    return Grid(cells.fillna(""), [note], list(map(str, table)), ".", categories)
