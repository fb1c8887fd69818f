import json
from pathlib import Path

import numpy as np

from blanketbench.compare.case import Case
from blanketbench.graph import Graph
from blanketbench.scenarios.gaussian_networks import sample_gaussian
from blanketbench.seeds import derive_rng
from blanketbench.studies.shared.case_file import write_case
from blanketbench.table import Scale, Table


def from_system(system: Path, case: Path, bins: int) -> None:
    stored = np.load(system)
    _write(stored["values"], stored["graph"], bins, case)


def from_network(
    network: Path, case: Path, name: str, instance: int, rows: int, bins: int, seed: int
) -> None:
    rng = derive_rng(seed, "gaussian sample", name, instance)
    _write(*sample_gaussian(json.loads(network.read_bytes()), rows, rng), bins, case)


def _write(values: np.ndarray, graph: np.ndarray, bins: int, path: Path) -> None:
    names = [f"x{column}" for column in range(len(graph))]
    table = Table.from_arrays(names, values.T, Scale.REAL, bins)
    write_case(Case(table, Graph.from_matrix(names, graph)), path)
