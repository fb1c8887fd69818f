"""Several cases in one .npz file, each with the keys that name it in the tables."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from blanketbench.analysis.storage.cases import case_arrays, case_of
from blanketbench.core.case import Case


class Keys(NamedTuple):
    scenario: str
    variables: int
    rows: int
    repeat: int


def write_batch(cases: dict[Keys, Case], path: Path) -> None:
    arrays = {
        f"{number}/{name}": array
        for number, case in enumerate(cases.values())
        for name, array in case_arrays(case).items()
        if name != "values"  # it follows from the cells
    }
    np.savez_compressed(path, keys=json.dumps(list(cases)), **arrays)


def read_batch(path: Path) -> Iterator[tuple[Keys, Case]]:
    stored = np.load(path)
    for number, keys in enumerate(json.loads(str(stored["keys"]))):
        prefix = f"{number}/"
        arrays = {
            name.removeprefix(prefix): stored[name] for name in stored if name.startswith(prefix)
        }
        yield Keys(*keys), case_of(arrays)
