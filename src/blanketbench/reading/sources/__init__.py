"""Cells as text, from a file of any format, a UCI id or a data frame."""

import re
from pathlib import Path

import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.reading.options import UCI_ID, Reading
from blanketbench.reading.sources import statistical, text, workbooks
from blanketbench.reading.sources.compressed import unpacked
from blanketbench.reading.sources.grid import Grid, typed_grid

READERS = workbooks.READERS | statistical.READERS


def uci_id(source: str) -> int | None:
    match = re.fullmatch(UCI_ID, source)
    return int(match[1]) if match and not Path(source).is_file() else None


def read_grid(source: str | pd.DataFrame, reading: Reading) -> Grid:
    if isinstance(source, pd.DataFrame):
        return typed_grid(source, "Read from a data frame.")
    if (number := uci_id(source)) is not None:
        from blanketbench.reading.uci import download

        return typed_grid(download(number)[0], f"Downloaded UCI dataset {number}.")
    with unpacked(_existing(Path(source))) as path:
        return READERS.get(path.suffix.lower(), text.read_delimited)(path, reading)


def read_if_text(source: Path) -> str:
    """Nothing, for a workbook or another binary format."""
    with unpacked(_existing(source)) as path:
        return "" if path.suffix.lower() in READERS else text.decode(path, None)[0]


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path} is {'a folder' if path.is_dir() else 'not there'}: name a file")
    return path
