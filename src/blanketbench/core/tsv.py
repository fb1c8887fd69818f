"""Result tables as TSV, in which a user's text stays text in a spreadsheet."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

# What a spreadsheet would run gets a leading apostrophe. So does what only looks escaped, and a
# negative number does not.
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?(e[-+]\d+)?\Z)'*[-=+@\t\r]")


def escaped(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescaped(cell: Any) -> Any:
    return cell[1:] if isinstance(cell, str) and cell[:1] == "'" and _FORMULA.match(cell) else cell


def read_tsv(path: Path, text: Iterable[str] = ()) -> pd.DataFrame:
    """Only an empty cell is missing, so a learner or column called "NA" keeps its name."""
    kinds = dict.fromkeys(text, str)
    table = pd.read_csv(path, sep="\t", dtype=kinds, keep_default_na=False, na_values=[""])
    return _with_texts(table, unescaped)


def read_all(paths: Iterable[Path], text: Sequence[str] = ()) -> pd.DataFrame:
    return pd.concat([read_tsv(path, text) for path in paths], ignore_index=True)


def tsv_text(table: pd.DataFrame, decimals: int | None = 6, digits: int | None = None) -> str:
    """`digits` are significant ones, in place of `decimals`."""
    if decimals is not None and digits is None:
        table = table.round(decimals)
        table[table.select_dtypes("floating").columns] += 0.0  # never "-0.0"
    return _with_texts(table, escaped).to_csv(
        sep="\t", index=False, lineterminator="\n", float_format=digits and f"%.{digits}g"
    )


def scores_text(scores: pd.DataFrame) -> str:
    """scores.tsv spells its flags in lower case."""
    flags = scores.select_dtypes(["bool", "boolean"])
    spelt = {name: flag.map({True: "true", False: "false"}) for name, flag in flags.items()}
    return tsv_text(scores.assign(**spelt))


def _with_texts(table: pd.DataFrame, change: Callable[[Any], Any]) -> pd.DataFrame:
    table = table.rename(columns=change)
    for place, kind in enumerate(table.dtypes):
        cells = table.iloc[:, place]
        if kind.kind == "O" and any(change(cell) is not cell for cell in cells.dropna().unique()):
            table.isetitem(place, cells.map(change, na_action="ignore"))
    return table
