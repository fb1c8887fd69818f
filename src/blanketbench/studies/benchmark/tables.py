"""The benchmark's tables."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from blanketbench.core.tsv import read_tsv
from blanketbench.measures.sortability import giveaways
from blanketbench.pipeline.plain import read_plain
from blanketbench.report.style import pictures
from blanketbench.report.typeset import to_latex, to_markdown
from blanketbench.studies.benchmark.figures import FIGURES, OVERALL
from blanketbench.studies.shared.batches import in_grid_order

CELL = ["scenario", "variables", "rows"]
COMPARED = ["skeleton_f1", "arrow_f1"]
AVERAGED = [*COMPARED, "shd", "aid", "true_edges", "false_edges", "seconds"]


def summary_table(runs: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Means are over the runs that gave a graph, and `failed` counts the others."""
    paired = runs.merge(
        runs.loc[runs["learner"] == baseline, [*CELL, "repeat", *COMPARED]],
        on=[*CELL, "repeat"],
        suffixes=("", "_baseline"),
    )
    by_cell = paired.groupby([*CELL, "learner"], sort=False)
    rows = [
        dict(zip([*CELL, "learner"], keys, strict=True)) | _means(cell) for keys, cell in by_cell
    ]
    for learner, by_learner in paired.groupby("learner", sort=False):
        rows.append({"scenario": OVERALL, "learner": learner} | _means(by_learner))
    return pd.DataFrame(rows).astype({"variables": "Int64", "rows": "Int64"})


def printed_summary(summary: pd.DataFrame, baseline: str) -> pd.DataFrame:
    printed = summary[[*CELL, "learner"]].copy()
    for measure, heading in zip(COMPARED, ["skeleton F1", "arrow F1"], strict=True):
        printed[heading] = summary[measure].map("{:.2f}".format, "ignore")
        ends = summary[[f"{measure}_difference{end}" for end in ("", "_low", "_high")]].to_numpy()
        differences = pd.Series([_with_interval(*row) for row in ends], summary.index)
        printed[f"{heading} less {baseline}'s"] = differences.mask(summary["learner"] == baseline)
    for measure, heading, form in [
        ("shd", "SHD", ".1f"),
        ("aid", "AID", ".3f"),
        ("seconds", "seconds", ".2f"),
    ]:
        printed[heading] = summary[measure].map(f"{{:{form}}}".format, "ignore")
    counts = summary[["failed", "runs"]].itertuples()
    return printed.assign(failed=[f"{row.failed} of {row.runs}" for row in counts])


def _means(runs: pd.DataFrame) -> dict[str, float]:
    row = {"runs": len(runs), "failed": (runs["status"] != "ok").sum(), **runs[AVERAGED].mean()}
    for measure in COMPARED:
        differences = runs[measure] - runs[f"{measure}_baseline"]
        # A scenario's repeat has one graph at every size, so those runs are not independent.
        units = differences.groupby([runs["scenario"], runs["variables"], runs["repeat"]]).mean()
        mean, margin = units.mean(), stdtrit(units.count() - 1, 0.975) * units.sem()
        margin = margin or np.nan  # repeats that are all alike say nothing of the spread
        name = f"{measure}_difference"
        row |= {name: mean, f"{name}_low": mean - margin, f"{name}_high": mean + margin}
    return row


def _with_interval(mean: float, low: float, high: float) -> str:
    if np.isnan(mean):
        return ""
    return f"{mean:+.2f}" if np.isnan(low) else f"{mean:+.2f} ({low:+.2f} to {high:+.2f})"


def tabulate(
    cases: list[Path], scores: list[Path], baseline: str, sweeps: dict[str, list[str]]
) -> dict[str, Any]:
    every = [read_tsv(path, ["scenario", "learner", "detail"]) for path in scores]
    runs = in_grid_order(pd.concat(every), ["scenario"], *CELL[1:], "repeat").round(4)
    for (learner, status), failed in runs[runs["status"] != "ok"].groupby(["learner", "status"]):
        reason = failed["detail"].iloc[0]
        print(f"Warning: {learner} failed {len(failed)} runs ({status}): {reason}")
    given_away = pd.DataFrame(
        keys | giveaways(case.table.numbers()[: len(case.truth.names)].T, case.truth.matrix)
        for path in cases
        for case, _, _, keys in read_plain(path)
    ).round(6)
    means = given_away.drop(columns="repeat").groupby(CELL, sort=False).mean()
    summary = summary_table(runs, baseline)
    printed, shown = printed_summary(summary, baseline), summary.round(4)
    return {
        "accuracy": runs,
        "sortability": means.reset_index().round(3),
        "summary": shown,
        "typeset": [to_markdown(printed), to_latex(printed)],
    } | {name: pictures(draw(shown, sweeps)) for name, draw in FIGURES.items()}
