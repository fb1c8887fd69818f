"""Result tables as TSV."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd


def read_tsv(path: Path, text: Iterable[str] = ()) -> pd.DataFrame:
    """Only an empty cell is missing, so a learner or column called "NA" keeps its name."""
    kinds = dict.fromkeys(text, str)
    return pd.read_csv(path, sep="\t", dtype=kinds, keep_default_na=False, na_values=[""])


def read_all(paths: Iterable[Path], text: Sequence[str] = ()) -> pd.DataFrame:
    return pd.concat([read_tsv(path, text) for path in paths], ignore_index=True)


def tsv_text(table: pd.DataFrame, decimals: int | None = 6) -> str:
    if decimals is not None:
        table = table.round(decimals)
        table[table.select_dtypes("floating").columns] += 0.0  # never "-0.0"
    return table.to_csv(sep="\t", index=False, lineterminator="\n")


def scores_text(scores: pd.DataFrame) -> str:
    """scores.tsv spells its flags in lower case."""
    flags = scores.select_dtypes(["bool", "boolean"])
    spelt = {name: flag.map({True: "true", False: "false"}) for name, flag in flags.items()}
    return tsv_text(scores.assign(**spelt))
