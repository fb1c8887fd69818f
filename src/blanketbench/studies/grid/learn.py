from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.analysis import learning
from blanketbench.core.graph import Graph
from blanketbench.learners.entry import Entry
from blanketbench.measures.accuracy import case_scores, counted_truth
from blanketbench.measures.curves import areas
from blanketbench.pipeline.plain import read_plain


def learn(cases: Path, entry: dict[str, Any], timeout: float) -> dict[str, Any]:
    """A learner's failure is a row with its status, and the job succeeds."""
    learner, comparisons, rows, edges = Entry.of(entry), read_plain(cases), [], []
    runs = [learning.learn(learner, comparison, timeout) for comparison in comparisons]
    for (case, _, _, keys), run in zip(comparisons, runs, strict=True):
        row = keys | {"learner": learner.name, "status": run.status}
        if case.truth:
            scores = None if run.scores is None else case.among_present(run.scores)
            row |= case_scores(run.whole, case) | areas(scores, *counted_truth(case))
        rows.append(row | {"seconds": run.seconds, "detail": run.detail})
        found = Graph.from_matrix(case.table.names, run.graph).named_pairs() if run.ok else []
        edges += [(*keys.values(), *edge) for edge in found]
    keys = comparisons[0].keys if comparisons else {}
    graphs = pd.DataFrame(edges, columns=[*keys, "source", "target"])
    return {"runs": runs, "graphs": graphs, "scores": pd.DataFrame(rows)}
