from collections.abc import Sequence
from itertools import groupby, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.digests import digest
from blanketbench.core.table import Table
from blanketbench.learners.entry import Entry
from blanketbench.learners.interface import loaded
from blanketbench.learners.method import View
from blanketbench.learners.probed import learn_probed
from blanketbench.learners.views import frame_of
from blanketbench.pipeline.cache import cached_each
from blanketbench.pipeline.plain import read_plain
from blanketbench.scenarios.probes import Probes, as_numbers, make_folds
from blanketbench.studies.mbr.probes import read_probes

AXES = ["graphs: probe, fold, seed, bits of [parent, child]", "probes, position: probe"]


def learn(
    table: Path,
    probes: Path,
    block: range,
    entry: dict[str, Any],
    folds: int,
    seeds: int,
    seed: int,
) -> dict[str, np.ndarray]:
    """A graph's nodes are the `columns`, with the probe put in at its `position`."""
    given, planted = read_plain(table), read_probes(probes)
    trains = make_folds(given.rows, folds, seed)
    return {
        "graphs": packed_graphs(Entry.of(entry), given, planted, block, trains, seeds, seed),
        "probes": np.array(block),
        "position": planted.position[block],
        "columns": np.array(given.names),
        "nodes": np.array(len(given.names) + 1),
        "axes": np.array(AXES),
    }


def packed_graphs(
    entry: Entry,
    table: Table,
    probes: Probes,
    block: range,
    trains: np.ndarray,
    seeds: int,
    seed: int,
) -> np.ndarray:
    """Each probe's run with each seed is kept on its own, whatever the batch."""
    if entry.view == View.NUMBERS or (entry.view == View.AS_IS and table.is_continuous):
        probes = as_numbers(probes, table.numbers(), seed)
    parts = {n: digest(*(part[n].tobytes() for part in probes)) for n in block}
    runs = {f"{n} {parts[n]} {run}": (n, run) for n, run in product(block, range(seeds))}
    fixed = entry._replace(name=""), table, trains, seed
    packed = cached_each(_learn, runs, *fixed, probes=probes)
    return np.reshape(packed, (len(block), seeds, len(trains), -1)).swapaxes(1, 2)


def _learn(
    runs: Sequence[tuple[int, int]],
    entry: Entry,
    table: Table,
    trains: np.ndarray,
    seed: int,
    probes: Probes,
) -> np.ndarray:
    """`[run, fold, bits]`, for runs that are (probe, the number of a seed)."""
    frame: pd.DataFrame = frame_of(table, entry.view)
    wanted = {n: [run for _, run in own] for n, own in groupby(runs, lambda pair: pair[0])}
    with loaded(entry) as learner:
        by_fold = [
            [
                np.packbits(graphs.reshape(len(graphs), -1), axis=1)
                for graphs in learn_probed(learner, frame, probes, wanted, rows, fold, seed)
            ]
            for fold, rows in enumerate(trains)
        ]
    return np.stack([np.vstack(graphs) for graphs in by_fold], axis=1)


def unpacked(packed: np.ndarray, nodes: int) -> np.ndarray:
    return np.unpackbits(packed, axis=-1, count=nodes**2).view(bool).reshape(-1, nodes, nodes)
