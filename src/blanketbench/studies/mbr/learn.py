from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.tsv import read_tsv
from blanketbench.learners.entry import Entry
from blanketbench.learners.interface import loaded
from blanketbench.learners.probed import learn_probed
from blanketbench.pipeline.cache import cached
from blanketbench.pipeline.plain import read_plain
from blanketbench.scenarios.probes import Probes


def learn(
    binned: Path,
    folds: Path,
    probes: Path,
    first: int,
    last: int,
    entry: dict[str, Any],
    seeds: int,
    seed: int,
) -> dict[str, np.ndarray]:
    """`graphs[probe, fold, seed]`, each an adjacency matrix packed into bits."""
    frame, indices = read_tsv(binned), list(range(first, last + 1))
    given = frame, read_plain(folds)["trains"], read_plain(probes), indices, seeds, seed
    graphs = cached(_graphs, Entry.of(entry)._replace(name=""), *given)
    return {"graphs": graphs, "probes": np.array(indices), "nodes": np.array(frame.shape[1] + 1)}


def _graphs(
    entry: Entry,
    frame: pd.DataFrame,
    trains: np.ndarray,
    probes: Probes,
    indices: list[int],
    seeds: int,
    seed: int,
) -> np.ndarray:
    with loaded(entry) as learner:
        packed = [
            np.packbits(learned.reshape(seeds, -1), axis=1)
            for fold, rows in enumerate(trains)
            for learned in learn_probed(learner, frame, probes, indices, rows, fold, seeds, seed)
        ]
    return np.reshape(packed, (len(trains), len(indices), seeds, -1)).swapaxes(0, 1)
