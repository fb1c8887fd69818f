from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.analysis.storage.cases import read_case
from blanketbench.analysis.storage.runs import read_runs
from blanketbench.compare.tasks import Task
from blanketbench.compare.worker import run_task
from blanketbench.core.case import Case
from blanketbench.core.seeds import derive_rng
from blanketbench.core.tsv import write_tsv
from blanketbench.learners.entry import Entry
from blanketbench.measures.compatibility import compatibility

KEPT_SHARE = 2 / 3


def learn(
    case: Path,
    runs: Path,
    scores: Path,
    entry: dict[str, Any],
    count: int,
    seed: int,
    timeout: float,
) -> None:
    """Every learner meets the same subsets."""
    learner, table, whole = Entry.from_json(entry), read_case(case).table, read_runs(runs)
    rows, columns = [], len(table.columns)
    for subset in range(count if whole.ok else 0):
        order = derive_rng(seed, "subset", subset).permutation(columns)
        kept = np.sort(order[: round(KEPT_SHARE * columns)])
        part = run_task(learner, Case(table.select(kept)), None, Task(whole=True), seed, timeout)
        rows.append(compatibility(whole.graph, part.graph, kept) if part.ok else np.nan)
    write_tsv(pd.DataFrame({"learner": learner.name, "self_compatibility": rows}), scores)
