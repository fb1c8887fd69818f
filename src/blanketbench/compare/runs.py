"""One learner's graphs on one case."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np


class Runs(NamedTuple):
    """A task's graphs, or all of a learner's. Each is a matrix, as in `graph.py`."""

    status: str = "ok"  # or why there are no graphs
    detail: str = ""
    seconds: float = np.nan  # for one graph
    whole: np.ndarray | None = None
    folds: Mapping[int, np.ndarray] = {}
    probed: Mapping[int, np.ndarray] = {}
    twins: Sequence[np.ndarray] = ()
    scores: np.ndarray | None = None  # of the whole table's pairs, if the learner gave any

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def crashed(self) -> bool:
        return self.status == "crashed"

    @property
    def graph(self) -> np.ndarray:
        assert self.whole is not None
        return self.whole

    @property
    def fold_graphs(self) -> np.ndarray:
        return np.array([self.folds[fold] for fold in sorted(self.folds)])


def gather(planned: Iterable[Runs]) -> Runs:
    """Join a learner's tasks, in the order that they were planned. The first failure ends it."""
    parts = []
    for part in planned:
        if not part.ok:
            return Runs(part.status, part.detail)
        parts.append(part)
    return Runs(
        detail=" ".join(dict.fromkeys(part.detail for part in parts if part.detail)),
        # The quickest run, since the first also pays for loading.
        seconds=float(np.nanmin([part.seconds for part in parts])),
        whole=next(part.whole for part in parts if part.whole is not None),
        folds={fold: graph for part in parts for fold, graph in part.folds.items()},
        probed={probe: graph for part in parts for probe, graph in part.probed.items()},
        scores=parts[0].scores,
    )
