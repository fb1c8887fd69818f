"""Find the table in a grid of cells: its header, and what lies above, below and beside it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.reading import headers
from blanketbench.reading.cells import (
    MISSING_NUMBER,
    looks_like_date,
    missing_words,
    number_styles,
)
from blanketbench.reading.options import Reading
from blanketbench.reading.sources.grid import Grid
from blanketbench.reading.summaries import ends_in_summary, subtotals

FEW_ROWS = 500
SAMPLE, SAMPLED_COLUMNS = 2000, 40  # that the layout is judged by


class Found(NamedTuple):
    body: pd.DataFrame  # the data rows by line number, under distinct names
    notes: list[str]  # on what was left out
    has_row_names: bool = False  # the header has nothing above the first column


def find_table(grid: Grid, reading: Reading) -> Found:
    cells = grid.cells.loc[(reading.skip_rows or 0) + 1 :]
    notes: list[str] = []
    if cells.empty:
        raise InputError("the table is empty")
    if grid.names:
        return Found(headers.named(cells, grid.names, notes), notes, not grid.names[0].strip())
    if len(cells) < FEW_ROWS:  # as one block, since a column costs pandas much however short
        cells = pd.DataFrame(cells.to_numpy(object, na_value=np.nan), cells.index, dtype=object)
    filled = cells.fillna("").ne("").to_numpy(bool)
    if not filled.any():
        raise InputError("the table is empty")
    used = filled.any(axis=1)
    blanks = cells.index[~used & (np.arange(len(used)) < np.flatnonzero(used)[-1])]
    if len(blanks):
        notes.append(f"Skipped {len(blanks):,} empty rows.")
    cells = cells[used]
    first, last = _extent(cells, blanks, reading)
    starts_above = False
    if (
        first
        and reading.header is not False
        and headers.is_split_header(cells.iloc[first - 1 : first + 1])
    ):
        first, starts_above = first - 1, True
    for place, rows in [("above", cells.iloc[:first]), ("below", cells.iloc[last:])]:
        for line, row in rows.iterrows():
            notes.append(f"Skipped line {line}, {place} the table: {_quote(row)}.")
    has_footer, cells = last < len(cells), cells.iloc[first:last]
    has_header = starts_above or _has_header(cells, reading)
    if not has_header:
        notes.append("No header was found, so columns are numbered (--header overrules).")
    body = cells.iloc[int(has_header) :]
    header = cells.iloc[0]
    if (
        has_header
        and len(body) > 2
        and headers.is_split_header(cells.iloc[:2])
        and _is_heading(body.iloc[0], body.iloc[1:SAMPLE], reading)
    ):
        notes.append(f"Took the names from lines {header.name} and {body.index[0]} together.")
        header, body = headers.joined_header(header, body.iloc[0]), body.iloc[1:]
    if has_header and len(body) > 2 and headers.is_dashes(body.iloc[0]):
        notes.append(f"Skipped line {body.index[0]}, which holds only dashes.")
        body = body.iloc[1:]
    for _ in range(2 * (has_header and len(body) > 10)):  # survey tools write up to three headers
        if not _is_heading(body.iloc[0], body.iloc[2:SAMPLE], reading):
            break
        notes.append(
            f"Skipped line {body.index[0]}, a second header: {_quote(body.iloc[0])} "
            f"(--skip-rows {body.index[0] - 1} takes the names from it)."
        )
        body = body.iloc[1:]
    width = _width(body if len(body) else cells)
    names = header.dropna().tolist() if has_header else [""] * width
    _check_lengths(body, width, names)
    if len(names) == width - 1 and body.iloc[:, width - 1].ne("").any():
        names.insert(0, "")  # R writes no name over its row names
    names += [""] * (body.shape[1] - len(names))
    body = body.fillna("")
    repeated = np.array(body.iloc[:, 0] == names[0], bool)
    repeated[repeated] = (body[repeated].to_numpy(object) == np.array(names, object)).all(axis=1)
    if repeated.any():
        notes.append(f"Skipped {repeated.sum()} repeats of the header.")
    if has_footer and (partial := subtotals(body)).any():  # they end in a grand total
        notes.append(f"Skipped {partial.sum()} rows of subtotals.")
        repeated = repeated | partial
    kept = [n for n, name in enumerate(names) if name or body.iloc[:, n].ne("").any()]
    body = body.iloc[~repeated, kept]
    if has_header and headers.counts_states(body):
        notes.append(f"Skipped line {body.index[0]}, which counts each column's states.")
        body = body.iloc[1:]
    return Found(
        headers.named(body, [names[n] for n in kept], notes),
        notes,
        has_header and not names[kept[0]],
    )


def _quote(row: pd.Series) -> str:
    return repr(" ".join(row.dropna()).strip()[:60])


def _width(cells: pd.DataFrame) -> int:
    return int(cells.head(SAMPLE).notna().sum(axis=1).mode().max())


def _extent(cells: pd.DataFrame, blanks: pd.Index, reading: Reading) -> tuple[int, int]:
    """The positions of the table's first row and of the row after its last."""
    typical = cells.iloc[len(cells) // 4 :].head(SAMPLE)
    columns = typical.fillna("").ne("").any().sum()

    def is_aside(position: int, blank_beside: int) -> bool:
        row = cells.iloc[position]
        count, short = row.fillna("").ne("").sum(), row.notna().sum() < _width(typical)
        if count >= columns:  # a title this wide needs a gap under it, and then a clear header
            set_apart = position >= 0 and row.name + 1 in blanks and row.name + 3 not in blanks
            return set_apart and _is_heading(cells.iloc[position + 1], typical, reading)
        if columns < 2 or (not short and _misfits(row, typical, reading) == 0):
            return False
        if position >= 0 and count == columns - 1 > 1:  # as a header with one name missing is
            return _misfits(cells.iloc[position + 1], typical, reading) > 0.3
        return count == 1 or 2 * count <= columns or row.name + blank_beside in blanks

    first, last = 0, len(cells)
    while reading.skip_rows is None and first < min(last - 2, 30) and is_aside(first, 1):
        first += 1
    while last > max(first + 2, len(cells) - 30):
        row = cells.iloc[last - 1]
        is_total = ends_in_summary(cells.iloc[:last], typical)
        is_remark = row.fillna("").ne("").sum() <= 2 and is_aside(last - 1 - len(cells), -1)
        if not (is_total or (is_remark and _misfits(row, typical, reading) > 0)):
            break
        last -= 1
    return first, last


def _misfits(row: pd.Series, body: pd.DataFrame, reading: Reading) -> float:
    """The share of a row's telling cells that are unlike their columns; 0.5 if none tells.

    A word among numbers settles it, as 1.
    """
    votes, words_among_numbers = _unlike_cells(row, body, reading)
    return 1 if words_among_numbers else float(np.mean(votes)) if votes else 0.5


def _is_heading(row: pd.Series, body: pd.DataFrame, reading: Reading) -> bool:
    """Too unlike its columns to be even an odd row of data."""
    votes, words_among_numbers = _unlike_cells(row, body, reading)
    return all(votes) and (words_among_numbers >= 2 or len(votes) >= 3)


def _unlike_cells(row: pd.Series, body: pd.DataFrame, reading: Reading) -> tuple[list[bool], int]:
    """Whether each telling cell is unlike its column, and how many are words among numbers."""
    absent, votes, words = missing_words(reading) | MISSING_NUMBER, [], 0
    texts, others = row.dropna().iloc[:: -(-len(row) // SAMPLED_COLUMNS)], body.index != row.name
    for text, cells in zip(texts, body[texts.index].to_numpy(object, na_value="").T, strict=True):
        column = [cell for cell in cells[others] if cell.lower() not in absent]
        if text.lower() in absent or not column:
            continue
        numeric = np.logical_or(*number_styles(pd.Series([*column[:50], text], dtype=object)))
        if numeric[:-1].mean() > 0.8:
            lengths, words = list(map(len, column)), words + (not numeric[-1])
            votes.append(not (numeric[-1] and min(lengths) - 1 <= len(text) <= max(lengths) + 1))
        elif looks_like_date(column[-1]):
            votes.append(not looks_like_date(text))
        elif len(set(column)) <= len(column) / 2:
            votes.append(text.lower() not in map(str.lower, column))
    return votes, words


def _has_header(cells: pd.DataFrame, reading: Reading) -> bool:
    if reading.header is not None:
        return reading.header
    texts = [text for text in cells.iloc[0].dropna() if text]
    if len(texts) > 2 and all(map(str.isdecimal, texts)):  # numbered columns, or years
        return set(np.diff(list(map(int, texts)))) == {1}
    return _misfits(cells.iloc[0], cells.head(SAMPLE), reading) >= 0.5


def _check_lengths(body: pd.DataFrame, width: int, names: list[str]) -> None:
    """A line may end in spare separators, but a cell too many or too few could shift columns."""
    lengths = body.notna().sum(axis=1)
    named = max((n for n, name in enumerate(names, 1) if name), default=width)
    spills = body.iloc[:, max(width, len(names)) :].fillna("").ne("").any(axis=1)
    wrong = spills | (lengths < named)
    if body.iloc[:, len(names) + 1 :].fillna("").ne("").any().any() and not wrong.any():
        wrong[:] = True
    if wrong.any():
        line = wrong.idxmax()
        raise InputError(
            f"line {line} has {lengths[line]} cells where the table has {named} columns: mend the "
            "line, quote cells that hold the separator, or give --separator or --skip-rows"
        )
