from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.core.tsv import read_tsv
from blanketbench.learners.interface import load_learner
from blanketbench.learners.probed import learn_probed
from blanketbench.pipeline.progress import with_progress
from blanketbench.scenarios.probes import Probes


def learn(
    binned: Path,
    folds: Path,
    probes: Path,
    graphs: Path,
    learner: dict[str, Any],
    first: int,
    last: int,
    seeds: int,
    seed: int,
    label: str,
) -> None:
    """Store `graphs[probe, fold, seed]`, each an adjacency matrix packed into bits."""
    function = load_learner(learner["function"], learner["options"])
    frame, planted, trains = read_tsv(binned), Probes(**np.load(probes)), np.load(folds)
    indices = range(first, last + 1)
    runs = (
        np.packbits(learned.reshape(seeds, -1), axis=1)
        for fold, rows in enumerate(trains)
        for learned in learn_probed(function, frame, planted, indices, rows, fold, seeds, seed)
    )
    packed = np.array(list(with_progress(runs, len(trains) * len(indices), label)))
    by_probe = packed.reshape(len(trains), len(indices), seeds, -1).swapaxes(0, 1)
    np.savez_compressed(graphs, graphs=by_probe, probes=indices, nodes=frame.shape[1] + 1)
