"""Result tables as TSV."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd


def read_tsv(path: Path, text: Iterable[str] = ()) -> pd.DataFrame:
    """Only an empty cell is missing, so a learner or column called "NA" keeps its name."""
    kinds = dict.fromkeys(text, str)
    return pd.read_csv(path, sep="\t", dtype=kinds, keep_default_na=False, na_values=[""])


def read_all(paths: Iterable[Path]) -> pd.DataFrame:
    return pd.concat(map(read_tsv, paths), ignore_index=True)


def write_tsv(table: pd.DataFrame, path: Path, decimals: int | None = 6) -> None:
    if decimals is not None:
        table = table.round(decimals)
        table[table.select_dtypes("floating").columns] += 0.0  # never "-0.0"
    table.to_csv(path, sep="\t", index=False, lineterminator="\n")
