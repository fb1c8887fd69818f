"""The tables of the guided study."""

import json
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.analysis.storage.runs import read_runs
from blanketbench.core.tsv import read_tsv, write_tsv
from blanketbench.measures.accuracy import accuracy as measure_accuracy
from blanketbench.measures.bootstrap import mean_samples, named_interval
from blanketbench.measures.interaction import top_candidates
from blanketbench.measures.ranking import score_rankings
from blanketbench.studies.shared.paired import CELL, paired_differences

SYSTEM = [*CELL, "instance"]
ACCURACY = ["skeleton_f1", "skeleton_precision", "skeleton_recall", "skeleton_f1_chance"]
ACCURACY += ["arrow_f1", "blanket_f1", "shd"]


def accuracy_table(instances: pd.DataFrame) -> pd.DataFrame:
    cells = instances.groupby([*CELL, "learner"], sort=False, dropna=False)
    counts = cells.agg(
        skeleton_f1_sd=("skeleton_f1", "std"),
        instances=("status", "size"),
        failed=("status", lambda status: (status != "ok").sum()),
        seconds=("seconds", "mean"),
    )
    return cells[ACCURACY].mean().join(counts).reset_index()


def difference_table(instances: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    """Skeleton F1 of the first learner less each other's."""
    scores = instances.pivot(index=SYSTEM, columns="learner", values="skeleton_f1")
    first, *peers = instances["learner"].unique()
    families = scores.index.get_level_values("system").to_numpy()
    return paired_differences(scores, families, [(peer, first) for peer in peers], resamples, seed)


def candidate_table(rankings: pd.DataFrame) -> pd.DataFrame:
    """The share of all true parents that are among their child's first candidates."""
    totals = rankings.groupby(["system", "variables", "ranker"], sort=False)
    counts = totals[["parents_found_5", "parents_found_10", "true_parents"]].sum()
    shares = {f"top_{n}": counts[f"parents_found_{n}"] / counts["true_parents"] for n in (5, 10)}
    return counts[["true_parents"]].assign(**shares).reset_index()


def ranker_choice_table(rankings: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    """The true NDCG that each rule loses against each system's best ranker in hindsight."""
    true, probed = (
        rankings.pivot(index=SYSTEM, columns="ranker", values=name)[rankings["ranker"].unique()]
        for name in ("ndcg", "probe_ndcg")
    )
    chosen = true.to_numpy()[np.arange(len(true)), probed.to_numpy().argmax(axis=1)]
    rules = true.add_prefix("always ").assign(probes=chosen, random=true.mean(axis=1))
    regrets = rules.rsub(true.max(axis=1), axis=0)
    groups = {"all": regrets} | dict(iter(regrets.groupby("system")))
    return pd.DataFrame(
        {"systems": group, "rule": rule}
        | named_interval("regret", mean_samples(part[rule].to_numpy(), resamples, seed))
        for group, part in groups.items()
        for rule in part
    )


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
    for ((keys_of_case, truth), learner), path in zip(product(truths, learners), runs, strict=True):
        result = read_runs(path)
        graph = result.graph if result.ok else np.zeros_like(truth)
        row = keys_of_case | {"variables": len(truth), "learner": learner, "status": result.status}
        rows.append(row | measure_accuracy(graph, truth) | {"seconds": result.seconds})
    measured = pd.DataFrame(rows)
    write_tsv(measured[[*SYSTEM, "learner", "status", *ACCURACY]], instances, 4)
    write_tsv(accuracy_table(measured), accuracy, 4)
    write_tsv(difference_table(measured, resamples, seed), differences, 4)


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
    write_tsv(candidate_table(measured), candidates, 4)
    write_tsv(ranker_choice_table(measured, resamples, seed), choice, 4)


def wide(outcomes: list[Path], table: Path) -> None:
    rows = [row for path in outcomes for row in json.loads(path.read_bytes())]
    write_tsv(pd.DataFrame(rows).drop(columns="instance"), table, 4)
