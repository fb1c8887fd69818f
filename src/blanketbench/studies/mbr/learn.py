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
from blanketbench.scenarios.probes import Probes, make_folds


def learn(
    binned: Path,
    probes: Path,
    block: range,
    entry: dict[str, Any],
    folds: int,
    seeds: int,
    seed: int,
) -> dict[str, np.ndarray]:
    """`graphs[probe, fold, seed]`, each an adjacency matrix packed into bits."""
    frame, learner = read_tsv(binned), Entry.of(entry)._replace(name="")
    graphs = cached(
        packed_graphs, learner, frame, read_plain(probes), list(block), folds, seeds, seed
    )
    return {"graphs": graphs, "probes": np.array(block), "nodes": np.array(frame.shape[1] + 1)}


def packed_graphs(
    entry: Entry,
    frame: pd.DataFrame,
    probes: Probes,
    block: list,
    folds: int,
    seeds: int,
    seed: int,
) -> np.ndarray:
    with loaded(entry) as learner:
        packed = [
            np.packbits(learned.reshape(seeds, -1), axis=1)
            for fold, rows in enumerate(make_folds(len(frame), folds, seed))
            for learned in learn_probed(learner, frame, probes, block, rows, fold, seeds, seed)
        ]
    return np.reshape(packed, (folds, len(block), seeds, -1)).swapaxes(0, 1)


def unpacked(packed: np.ndarray, nodes: int) -> np.ndarray:
    return np.unpackbits(packed, axis=-1, count=nodes**2).view(bool).reshape(-1, nodes, nodes)
