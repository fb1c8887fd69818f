"""Delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cchardet

from blanketbench.core.errors import InputError
from blanketbench.reading.options import Reading
from blanketbench.reading.sources.grid import MARGIN, Grid, check_size, frame_of_rows

NOT_TEXT = (
    "If it is text, give its --encoding, such as cp1252 or utf-16-le. If it is a binary file, save "
    "it as CSV, or give it its proper extension, such as .xlsx, .sav or .parquet"
)
FEWEST_SWALLOWED = 3  # lines
_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*(?:"|\Z)')


def read_delimited(path: Path, reading: Reading) -> Grid:
    text, encoding = decode(path, reading.encoding)
    lines = list(islice(filter(str.strip, _lines(text)), 40))
    if not lines:
        raise InputError(f"{path.name} is empty")
    separator = reading.separator or _detect_separator(lines)
    # Sizes first, which needs no memory, so that a refusal is quick.
    width = 0
    for count, (_, row) in enumerate(r for r in _rows(text, separator) if any(r[1])):
        width = max(width, len(row))
        check_size(count, width, MARGIN)
    encoding = "ASCII" if text.isascii() and len(text) == path.stat().st_size else encoding
    name = {"\t": "tabs", " ": "spaces"}.get(separator, f"'{separator}'")
    note = f"Read as {encoding} text separated by {name} (--encoding and --separator overrule)."
    return Grid(frame_of_rows(_rows(text, separator)), [note])


def decode(path: Path, given: str | None) -> tuple[str, str]:
    content = path.read_bytes()
    encoding = given or cchardet.detect(content)["encoding"] or "utf-8"
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"cannot read {path.name} as {encoding} ({error}). {NOT_TEXT}") from None
    if "\0" in text:
        raise InputError(f"cannot read {path.name} as {encoding}: it has NUL bytes. {NOT_TEXT}")
    return text, encoding.lower()


def _lines(text: str) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")


def _detect_separator(lines: list[str]) -> str:
    # Neither the titles above the table nor the lines within a long cell follow any pattern.
    lines = _QUOTED.sub('"x"', "".join(lines)).splitlines(keepends=True)
    body = lines[len(lines) // 3 :]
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
    start, width = 1, 0
    try:
        for row in reader:
            if reader.line_num - start >= FEWEST_SWALLOWED and _holds_rows(row, separator, width):
                raise csv.Error("a quotation mark is never closed")
            yield start, row
            start, width = reader.line_num + 1, len(row) or width
    except csv.Error as error:
        raise InputError(
            f"line {start} cannot be read ({error}): check its quotation marks"
        ) from None


def _holds_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether a cell's many lines are the table's own rows, and not a long comment."""
    inner = max(row, key=len).splitlines()[1:-1]
    alike = sum(line.count(separator) == width - 1 for line in inner)
    return len(row) != width or (width > 1 and alike > 0.8 * len(inner))
