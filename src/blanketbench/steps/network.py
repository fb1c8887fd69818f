from pathlib import Path

from blanketbench.data.bif import read_bif
from blanketbench.steps.network_file import write_network


def convert(network: Path, bif: Path) -> None:
    write_network(read_bif(bif), network)
