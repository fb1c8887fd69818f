import json
from pathlib import Path

import numpy as np

from blanketbench.data.binning import bin_column
from blanketbench.data.case import Case
from blanketbench.data.gaussian_networks import sample_gaussian
from blanketbench.seeds import derive_rng


def from_system(system: Path, case: Path, bins: int) -> None:
    stored = np.load(system)
    _write(stored["values"], stored["graph"], bins, case)


def from_network(
    network: Path, case: Path, name: str, instance: int, rows: int, bins: int, seed: int
) -> None:
    rng = derive_rng(seed, "gaussian sample", name, instance)
    _write(*sample_gaussian(json.loads(network.read_bytes()), rows, rng), bins, case)


def _write(values: np.ndarray, graph: np.ndarray, bins: int, path: Path) -> None:
    names = np.array([f"x{column}" for column in range(len(graph))])
    codes = np.array([bin_column(column, bins)[0] for column in values.T], np.int32)
    np.savez(path, **Case(names, codes, values.T, graph).arrays())
