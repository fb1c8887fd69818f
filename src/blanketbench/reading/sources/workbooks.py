"""Excel and OpenDocument workbooks."""

import re
import zipfile
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from blanketbench.core.errors import InputError
from blanketbench.reading.options import MOST_COLUMNS, MOST_ROWS, Reading
from blanketbench.reading.sources.grid import MARGIN, Grid, check_size, frame_of_rows

ROOMY, SPARSE = 2_000_000, 20  # cells in a sheet's rectangle; and of those for each that is filled
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>')


def read_workbook(path: Path, reading: Reading) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_path(str(path))
        if reading.sheet not in (None, *book.sheet_names):
            known = ", ".join(book.sheet_names)
            raise InputError(f"there is no sheet {reading.sheet!r}; choose from {known}")
        visible = [
            sheet_facts.name
            for sheet_facts in book.sheets_metadata
            if sheet_facts.visible == SheetVisibleEnum.Visible
        ]
        names = [reading.sheet] if reading.sheet else visible or book.sheet_names
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            _refuse_stray_cells(path, names)
        sheet = max(
            map(book.get_sheet_by_name, names),
            key=lambda candidate: candidate.height * candidate.width,
        )
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise InputError(f"{path.name} is not a readable workbook: {error}") from None
    check_size(sheet.height, sheet.width, MARGIN)
    rows = ([_cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False))
    note = f"Read sheet {sheet.name!r}"
    note += f", the largest of {len(names)} (--sheet overrules)." if len(names) > 1 else "."
    return Grid(frame_of_rows(enumerate(rows, 1)), [note], decimal=".")


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _refuse_stray_cells(path: Path, names: list[str]) -> None:
    """calamine takes memory for a sheet's whole rectangle, before we could look at its size."""
    with zipfile.ZipFile(path) as archive:
        relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {relation.get("Id"): relation.get("Target", "") for relation in relations}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(
            ".//{*}sheet"
        ):
            if sheet.get("name") in names:
                part = parts[next(value for key, value in sheet.items() if key.endswith("}id"))]
                with archive.open(part[1:] if part.startswith("/") else f"xl/{part}") as stream:
                    stray = _stray_cell(stream)
                if stray:
                    raise InputError(
                        f"cell {stray} of sheet {sheet.get('name')!r} lies far outside the table: "
                        "clear it, or give --sheet"
                    )


def _stray_cell(stream: IO[bytes]) -> str | None:
    chunk = stream.read(2**22)
    stated = _DIMENSION.search(chunk)
    if stated and _is_small(_column_number(stated[1]), int(stated[2])):
        return None
    count, rightmost, lowest = 0, (b"A", b"1"), (b"A", b"1")
    while chunk:
        chunk += _up_to_tag_end(stream)
        if cells := _FILLED.findall(chunk):
            count, lowest = count + len(cells), cells[-1]
            rightmost = max([rightmost, *cells], key=lambda cell: (len(cell[0]), cell[0]))
        chunk = stream.read(2**22)
    width, height = _column_number(rightmost[0]), int(lowest[1])
    if _is_small(width, height) or width * height <= SPARSE * count:
        check_size(height, width, MARGIN)
        return None
    return b"".join(rightmost if width / MOST_COLUMNS > height / MOST_ROWS else lowest).decode()


def _up_to_tag_end(stream: IO[bytes]) -> bytes:
    rest = b""
    while len(rest) < 200 and not rest.endswith(b">") and (byte := stream.read(1)):
        rest += byte
    return rest


def _is_small(width: int, height: int) -> bool:
    return width * height <= ROOMY and width <= MOST_COLUMNS + MARGIN


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


READERS = dict.fromkeys([".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"], read_workbook)
