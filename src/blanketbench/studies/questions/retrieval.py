from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.tsv import read_tsv, write_tsv
from blanketbench.learners.codes import encode
from blanketbench.learners.interface import load_learner
from blanketbench.learners.probed import learn_probed
from blanketbench.measures.retrieval import retrieve
from blanketbench.measures.similarity import cramers_v, retrieval_score, similarities
from blanketbench.scenarios.probes import make_probes, paper_design

PARENTS = 2


def record(
    binned: Path,
    records: Path,
    learner: dict[str, Any],
    keys: dict[str, str],
    queries: int,
    seed: int,
) -> None:
    """A row for each probe and each way to rank, from one graph of all the table's rows."""
    frame, function = read_tsv(binned), load_learner(learner["function"], learner["options"])
    codes, every_row, rows = encode(frame), np.ones(len(frame), bool), []
    probes = make_probes(codes, *paper_design(queries), PARENTS, seed)
    runs = learn_probed(function, frame, probes, range(len(probes.alpha)), every_row, 0, 1, seed)
    for index, graphs in enumerate(runs):
        parents, position = probes.parents[index], probes.position[index]
        row = keys | {name: column[0] for name, column in retrieve(graphs, probes, index).items()}
        row["dependence"] = cramers_v(*codes[parents])
        for name, likeness in similarities(graphs[0], parents + (parents >= position)).items():
            rows.append(row | {"distance": name, "score": retrieval_score(likeness, position)})
    write_tsv(pd.DataFrame(rows), records)
