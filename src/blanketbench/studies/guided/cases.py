import json
from pathlib import Path

import numpy as np

from blanketbench.analysis.storage.cases import write_case
from blanketbench.core.seeds import derive_rng
from blanketbench.scenarios.sources import Sample, from_gaussian_network


def from_system(system: Path, case: Path, bins: int) -> None:
    stored = np.load(system)
    write_case(Sample.of_numbers(stored["values"], stored["graph"]).as_case(bins), case)


def from_network(
    network: Path, case: Path, name: str, instance: int, rows: int, bins: int, seed: int
) -> None:
    rng = derive_rng(seed, "gaussian sample", name, instance)
    write_case(
        from_gaussian_network(json.loads(network.read_bytes()), rows, rng).as_case(bins), case
    )
