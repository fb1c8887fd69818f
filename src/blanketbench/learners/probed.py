"""Run a learner on a table's training rows, once for each planted probe."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from blanketbench.core.seeds import derive_seed
from blanketbench.learners.interface import Learner, learn_graph
from blanketbench.scenarios.probes import Probes

# (probe's column, its position, seeds) -> one graph for each seed
ProbeRunner = Callable[[np.ndarray, int, Sequence[int]], np.ndarray]
Learn = Callable[[Learner, pd.DataFrame, int], np.ndarray]


def learn_probed(
    learner: Learner,
    frame: pd.DataFrame,
    probes: Probes,
    runs: Mapping[int, Sequence[int]],
    rows: np.ndarray,
    fold: int,
    seed: int,
    learn: Learn = learn_graph,
) -> Iterator[np.ndarray]:
    """Yield `graphs[run, parent, child]` for each probe. `runs` has its runs' numbers."""
    run = _probe_runner(learner, frame[rows].reset_index(drop=True), learn)
    parents = probes.parents.shape[1]
    for index, numbers in runs.items():
        column = probes.values[index, rows]
        if column.dtype.kind != "f":  # only the states that these rows show
            column = np.unique(column, return_inverse=True)[1]
        starts = [derive_seed(seed, "learn", parents, index, fold, n) for n in numbers]
        yield run(column, int(probes.position[index]), starts)


def _probe_runner(learner: Learner, frame: pd.DataFrame, learn: Learn) -> ProbeRunner:
    # K2GA shares its work between probes. Its graphs are the same as by the plain route below.
    if hasattr(learner, "_probe_runner"):
        return learner._probe_runner(frame)
    numeric = all(map(pd.api.types.is_numeric_dtype, frame.dtypes))

    def run(column: np.ndarray, position: int, seeds: Sequence[int]) -> np.ndarray:
        values = (
            column if numeric or column.dtype.kind == "f" else pd.Categorical(column.astype(str))
        )
        probed = frame.copy()
        probed.insert(position, _unused_name(frame.columns, position), values)
        return np.array([learn(learner, probed, seed) for seed in seeds])

    return run


def _unused_name(names: pd.Index, position: int) -> Hashable:
    """Made from a neighbour's name, so that it sorts as much at random as the probe stands."""
    if pd.api.types.is_integer_dtype(names):
        return names.max() + 1
    name = f"{names[position % len(names)]}_"
    while name in names:
        name += "_"
    return name
