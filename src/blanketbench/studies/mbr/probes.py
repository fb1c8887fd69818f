from pathlib import Path

import numpy as np

from blanketbench.pipeline.plain import read_plain
from blanketbench.scenarios.probes import Probes, make_probes, paper_design

AXES = [
    "alpha, strength, position: probe",
    "parents: probe, place in columns",
    "values: probe, row",
]


def plant(table: Path, parents: int, queries: int, seed: int) -> dict[str, np.ndarray]:
    given = read_plain(table)
    probes = make_probes(given.bins.codes, *paper_design(queries), parents, seed)
    return probes._asdict() | {"columns": np.array(given.names), "axes": np.array(AXES)}


def read_probes(path: Path) -> Probes:
    stored = read_plain(path)
    return Probes(*(stored[name] for name in Probes._fields))
