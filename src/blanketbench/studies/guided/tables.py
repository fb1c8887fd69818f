import json
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.measures.accuracy import accuracy as measure_accuracy
from blanketbench.measures.interaction import top_candidates
from blanketbench.measures.ranking import score_rankings
from blanketbench.report import guided_tables as tables
from blanketbench.report.tsv import read_tsv, write_tsv
from blanketbench.studies.shared.runs_file import read_runs


def accuracies(
    cases: list[Path],
    runs: list[Path],
    instances: Path,
    accuracy: Path,
    differences: Path,
    keys: list[dict[str, Any]],
    learners: list[str],
    resamples: int,
    seed: int,
) -> None:
    """`runs` lists every learner's on the first case, then on the next."""
    rows = []
    truths = zip(keys, (np.load(case)["truth"] for case in cases), strict=True)
    for ((own, truth), learner), path in zip(product(truths, learners), runs, strict=True):
        result = read_runs(path)
        graph = result.graph if result.ok else np.zeros_like(truth)
        row = own | {"variables": len(truth), "learner": learner, "status": result.status}
        rows.append(row | measure_accuracy(graph, truth) | {"seconds": result.seconds})
    measured = pd.DataFrame(rows)
    write_tsv(measured[[*tables.SYSTEM, "learner", "status", *tables.ACCURACY]], instances, 4)
    write_tsv(tables.accuracy_table(measured), accuracy, 4)
    write_tsv(tables.difference_table(measured, resamples, seed), differences, 4)


def rankings(
    systems: list[Path],
    relevances: list[Path],
    probes: list[Path],
    candidates: Path,
    choice: Path,
    rankers: list[str],
    resamples: int,
    seed: int,
) -> None:
    rows = []
    pairs = product(map(np.load, systems), rankers)
    for (system, ranker), path, probed in zip(pairs, relevances, probes, strict=True):
        impacts, graph = np.load(path), system["graph"]
        row = json.loads(str(system["keys"])) | {"ranker": ranker, "true_parents": graph.sum()}
        row |= {f"parents_found_{n}": (top_candidates(impacts, n) & graph.T).sum() for n in (5, 10)}
        row |= score_rankings(system["relevance"], impacts)
        rows.append(row | {"probe_ndcg": read_tsv(probed)["ndcg"].mean()})
    measured = pd.DataFrame(rows)
    write_tsv(tables.candidate_table(measured), candidates, 4)
    write_tsv(tables.ranker_choice_table(measured, resamples, seed), choice, 4)


def wide(outcomes: list[Path], table: Path) -> None:
    rows = [row for path in outcomes for row in json.loads(path.read_bytes())]
    write_tsv(pd.DataFrame(rows).drop(columns="instance"), table, 4)
