"""Join what the jobs of several batches made."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.pipeline.plain import read_plain


def joined(paths: Iterable[Path], items: Callable[[Any], Any] = list) -> list[Any]:
    return [item for path in paths for item in items(read_plain(path))]


def by_method(paths: list[Path], items: Callable[[Any], Any] = list) -> dict[str, list[Any]]:
    """For the files of learners or rankers, whose folders have their names."""
    names = dict.fromkeys(path.parent.name for path in paths)
    return {
        name: joined((path for path in paths if path.parent.name == name), items) for name in names
    }


def in_grid_order(rows: pd.DataFrame, cell: list[str], *within: str) -> pd.DataFrame:
    """So that the size of a batch changes nothing. Methods keep the config's order."""
    places = rows.groupby(cell, sort=False, dropna=False).ngroup()
    ordered = rows.assign(place=places).sort_values(["place", *within])
    return ordered.drop(columns="place").reset_index(drop=True)
