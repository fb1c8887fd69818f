"""Run a learner on a table's training rows, once for each planted probe."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from blanketbench.data.probes import Probes
from blanketbench.learners.interface import Learner, learn_graph
from blanketbench.seeds import derive_seed

# (probe's column, its position, seeds) -> one graph for each seed
ProbeRunner = Callable[[np.ndarray, int, Sequence[int]], np.ndarray]


def learn_probed(
    learner: Learner,
    table: np.ndarray,
    probes: Probes,
    indices: Iterable[int],
    rows: np.ndarray,
    fold: int,
    seeds: int,
    seed: int,
    dtype: str | None = None,
) -> Iterator[np.ndarray]:
    """Yield `graphs[repeat, parent, child]` for each of the probes `indices`."""
    run = probe_runner(learner, np.array([_dense(column[rows]) for column in table]), dtype)
    parents = probes.parents.shape[1]
    for index in indices:
        starts = [derive_seed(seed, "learn", parents, index, fold, n) for n in range(seeds)]
        yield run(_dense(probes.values[index, rows]), int(probes.position[index]), starts)


def probe_runner(learner: Learner, table: np.ndarray, dtype: str | None = None) -> ProbeRunner:
    # K2GA shares its work between probes. Its graphs are the same as by the plain route below.
    if hasattr(learner, "_probe_runner"):
        return learner._probe_runner(table)
    names = [f"v{position}" for position in range(len(table) + 1)]  # they give nothing away

    def run(column: np.ndarray, position: int, seeds: Sequence[int]) -> np.ndarray:
        frame = pd.DataFrame(np.insert(table, position, column, axis=0).T, columns=names)
        frame = frame.astype(dtype) if dtype else frame
        return np.array([learn_graph(learner, frame, seed) for seed in seeds])

    return run


def _dense(column: np.ndarray) -> np.ndarray:
    """Number the observed states from 0, in order. Real columns stay as they are."""
    return column if column.dtype.kind == "f" else np.unique(column, return_inverse=True)[1]
