"""A network as JSON, so that sampling it needs neither pgmpy nor its slow BIF parser."""

import json
from pathlib import Path

import numpy as np

from blanketbench.core.graph import Network


def write_network(network: Network, path: Path) -> None:
    path.write_text(json.dumps(network._asdict(), default=np.ndarray.tolist))


def read_network(path: Path) -> Network:
    stored = json.loads(path.read_bytes())
    return Network(stored["names"], stored["parents"], list(map(np.array, stored["tables"])))
