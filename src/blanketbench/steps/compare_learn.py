import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.data.binning import bin_column
from blanketbench.data.case import Case
from blanketbench.data.knowledge import Knowledge
from blanketbench.data.probes import Probes
from blanketbench.learners.interface import LearnerError, learn_graph, load_learner
from blanketbench.learners.probed import learn_probed
from blanketbench.learners.supervisor import supervised
from blanketbench.seeds import derive_seed
from blanketbench.steps.progress import with_progress
from blanketbench.steps.runs_file import Runs, write_runs


def learn(
    case: Path,
    runs: Path,
    learner: dict[str, Any],
    continuous: bool,
    timeout: float,
    seed: int,
    label: str,
    knowledge: dict[str, Any] | None = None,
    folds: Path | None = None,
    probes: Path | None = None,
) -> None:
    """A learner's failure is a result: it is stored as its status, and the job succeeds."""
    table = Case(**np.load(case))
    rows = table.codes.shape[1]
    trains = np.vstack([np.ones(rows, bool), *(np.load(folds) if folds else [])])
    planted = Probes(**np.load(probes)) if probes else None

    def produce() -> Iterator[tuple[np.ndarray, float]]:
        if continuous and table.values is None:
            raise LearnerError("not-applicable", "it needs a table of continuous columns")
        frame = table.frame(continuous)
        informed = {"knowledge": Knowledge(**knowledge)} if knowledge else {}
        function = load_learner(learner["function"], learner["options"] | informed)
        for index, train in enumerate(trains):
            started, training = time.perf_counter(), frame[train].reset_index(drop=True)
            graph = learn_graph(function, training, derive_seed(seed, "fit", index))
            yield graph, time.perf_counter() - started
        if planted:
            # Probes measure the learner itself, and the knowledge says nothing of them.
            function = load_learner(learner["function"], learner["options"])
            seen = (
                planted if continuous else _binned(planted, int(np.median(table.codes.max(1))) + 1)
            )
            head, every = frame[: seen.values.shape[1]], range(len(seen.values))
            for graphs in learn_probed(
                function, head, seen, every, trains[0, : len(head)], 0, 1, seed
            ):
                yield graphs[0], 0

    total = len(trains) + (len(planted.values) if planted else 0)
    try:
        graphs, seconds = zip(
            *with_progress(supervised(produce, timeout), total, label), strict=True
        )
    except LearnerError as error:
        write_runs(Runs(error.status, error.detail, np.nan, np.zeros(0), np.zeros(0)), runs)
    else:
        fitted, probed = np.array(graphs[: len(trains)]), np.array(graphs[len(trains) :])
        # The quickest run, since the first also pays for loading or compiling.
        write_runs(Runs("ok", "", min(seconds[: len(trains)]), fitted, probed), runs)


def _binned(probes: Probes, bins: int) -> Probes:
    if probes.values.dtype.kind != "f":
        return probes
    return probes._replace(values=np.array([bin_column(v, bins)[0] for v in probes.values]))
