from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.compare.tasks import Task
from blanketbench.compare.worker import run_task
from blanketbench.core.graph import Graph
from blanketbench.core.seeds import derive_seed
from blanketbench.core.tsv import write_tsv
from blanketbench.learners.entry import Entry
from blanketbench.measures.accuracy import case_scores
from blanketbench.studies.benchmark.batch_file import Keys, read_batch


def learn(
    tables: Path, graphs: Path, scores: Path, entry: dict[str, Any], timeout: float, seed: int
) -> bool:
    """A learner's failure is a row with its status, and the job succeeds. True if killed."""
    learner, rows, edges = Entry.from_json(entry), [], []
    was_killed = False
    for keys, case in read_batch(tables):
        run = run_task(learner, case, None, Task(whole=True), derive_seed(seed, *keys), timeout)
        was_killed |= run.was_killed
        row = keys._asdict() | {"learner": learner.name, "status": run.status}
        row |= case_scores(run.whole, case)
        rows.append(row | {"seconds": run.seconds, "detail": run.detail})
        if run.ok:
            found = Graph.from_matrix(case.table.names, run.graph).named_pairs()
            edges += [(*keys, *edge) for edge in found]
    write_tsv(pd.DataFrame(edges, columns=[*Keys._fields, "source", "target"]), graphs)
    write_tsv(pd.DataFrame(rows), scores)
    return was_killed
