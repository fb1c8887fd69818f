from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.learners.entry import Entry
from blanketbench.measures.retrieval import retrieve
from blanketbench.measures.roc import probe_scores
from blanketbench.measures.similarity import cramers_v, retrieval_score, similarities
from blanketbench.pipeline.plain import read_plain
from blanketbench.scenarios.probes import make_folds, make_probes, paper_design
from blanketbench.studies.mbr.learn import packed_graphs, unpacked

PARENTS = 2


def record(
    table: Path, dataset: str, entry: dict[str, Any], queries: int, seed: int
) -> dict[str, Any]:
    """A row for each probe and each way to rank, from one graph of all the table's rows."""
    given, learner, rows = read_plain(table), Entry.of(entry), []
    codes, keys = given.bins.codes, {"dataset": dataset, "learner": learner.name}
    probes = make_probes(codes, *paper_design(queries), PARENTS, seed)
    every, trains = range(len(probes.alpha)), make_folds(given.rows, 1, seed)
    packed = packed_graphs(learner, given, probes, every, trains, 1, seed)
    for index, graphs in enumerate(unpacked(packed, len(codes) + 1)[:, None]):
        parents, position = probes.parents[index], probes.position[index]
        row = keys | {name: column[0] for name, column in retrieve(graphs, probes, index).items()}
        row["dependence"] = cramers_v(*codes[parents])
        for name, likeness in similarities(graphs[0], parents + (parents >= position)).items():
            rows.append(row | {"distance": name, "score": retrieval_score(likeness, position)})
    records = pd.DataFrame(rows)
    return {
        "records": records,
        "scores": probe_scores(records.drop_duplicates("probe")).assign(**keys),
    }
