"""One learner's graphs on one case."""

from pathlib import Path
from typing import NamedTuple

import numpy as np


class Runs(NamedTuple):
    status: str  # "ok", or why there are no graphs
    detail: str
    seconds: float  # for one graph
    graphs: np.ndarray  # the whole table's, then each fold's
    probed: np.ndarray  # one for each probe


def write_runs(runs: Runs, path: Path) -> None:
    np.savez_compressed(path, **runs._asdict())


def read_runs(path: Path) -> Runs:
    status, detail, seconds, graphs, probed = (np.load(path)[field] for field in Runs._fields)
    return Runs(str(status), str(detail), float(seconds), graphs, probed)
