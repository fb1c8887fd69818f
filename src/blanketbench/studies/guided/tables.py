"""The tables of the guided study."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.measures.accuracy import accuracy
from blanketbench.measures.bootstrap import mean_samples, named_interval
from blanketbench.measures.paired import CELL, paired_differences
from blanketbench.report.style import pictures
from blanketbench.studies.guided.figures import accuracy_figure
from blanketbench.studies.shared.batches import by_method, in_grid_order, joined
from blanketbench.studies.shared.sweep import sweep_files

Paths = list[Path]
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


def tabulate(
    cases: Paths,
    runs: Paths,
    rankings: Paths,
    searches: Paths,
    resamples: int,
    seed: int,
    swept: list[Path],
    sweep: dict[str, Any],
) -> dict[str, Any]:
    learned, rows = by_method(runs), []
    for place, (case, _, _, keys) in enumerate(joined(cases)):
        for learner, of_learner in learned.items():
            run, truth = of_learner[place], case.truth.matrix
            row = keys | {"learner": learner, "status": run.status, "seconds": run.seconds}
            rows.append(row | accuracy(run.graph if run.ok else np.zeros_like(truth), truth))
    measured = in_grid_order(pd.DataFrame(rows), CELL, "instance")
    ranked = in_grid_order(pd.DataFrame(joined(rankings)), CELL, "instance")
    tables = {
        "instances": measured[[*SYSTEM, "learner", "status", *ACCURACY]],
        "accuracy": accuracy_table(measured),
        "differences": difference_table(measured, resamples, seed),
        "candidates": candidate_table(ranked),
        "choice": ranker_choice_table(ranked, resamples, seed),
        "wide": pd.DataFrame(joined(searches)),
    }
    tables = {name: table.round(4) for name, table in tables.items()}
    return tables | {
        "sweep": sweep_files(swept, sweep),
        "figure": pictures(accuracy_figure(tables["accuracy"])),
    }
