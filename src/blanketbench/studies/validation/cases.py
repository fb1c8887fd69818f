from pathlib import Path

from blanketbench.analysis.storage.cases import write_case
from blanketbench.core.seeds import derive_rng
from blanketbench.scenarios.networks import random_network
from blanketbench.scenarios.sources import from_network
from blanketbench.studies.validation.network_file import read_network, write_network


def invent(
    network: Path, name: str, variables: int, density: float, strength: float, seed: int
) -> None:
    rng = derive_rng(seed, "network", name)
    write_network(random_network(variables, density, strength, rng), network)


def draw(network: Path, case: Path, name: str, rows: int, repeat: int, seed: int) -> None:
    drawn = from_network(
        read_network(network), rows, derive_rng(seed, "sample", name, rows, repeat)
    )
    write_case(drawn.as_case(), case)
