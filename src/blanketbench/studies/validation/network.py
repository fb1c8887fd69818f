from pathlib import Path

from blanketbench.reading.graphs.bif import read_bif
from blanketbench.studies.validation.network_file import write_network


def convert(network: Path, bif: Path) -> None:
    write_network(read_bif(bif), network)
