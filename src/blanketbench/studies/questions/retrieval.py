from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.core.tsv import read_tsv
from blanketbench.learners.codes import encode
from blanketbench.learners.entry import Entry
from blanketbench.measures.retrieval import retrieve
from blanketbench.measures.similarity import cramers_v, retrieval_score, similarities
from blanketbench.pipeline.cache import cached
from blanketbench.scenarios.probes import make_probes, paper_design
from blanketbench.studies.mbr.learn import packed_graphs, unpacked

PARENTS = 2


def record(
    binned: Path, dataset: str, entry: dict[str, Any], queries: int, seed: int
) -> pd.DataFrame:
    """A row for each probe and each way to rank, from one graph of all the table's rows."""
    frame, learner, rows = read_tsv(binned), Entry.of(entry), []
    codes, keys = encode(frame), {"dataset": dataset, "learner": learner.name}
    probes = make_probes(codes, *paper_design(queries), PARENTS, seed)
    every = list(range(len(probes.alpha)))
    runs = cached(packed_graphs, learner._replace(name=""), frame, probes, every, 1, 1, seed)
    for index, graphs in enumerate(unpacked(runs, frame.shape[1] + 1)[:, None]):
        parents, position = probes.parents[index], probes.position[index]
        row = keys | {name: column[0] for name, column in retrieve(graphs, probes, index).items()}
        row["dependence"] = cramers_v(*codes[parents])
        for name, likeness in similarities(graphs[0], parents + (parents >= position)).items():
            rows.append(row | {"distance": name, "score": retrieval_score(likeness, position)})
    return pd.DataFrame(rows)
