"""The benchmark's tables."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.compare.plan import Comparison
from blanketbench.compare.runs import Runs
from blanketbench.core.tsv import read_all
from blanketbench.measures.accuracy import counted_truth
from blanketbench.measures.curves import AREAS, GRID, curves, points
from blanketbench.measures.intervals import difference_interval, mean_interval
from blanketbench.measures.ranks import rank_table
from blanketbench.measures.sortability import giveaways
from blanketbench.pipeline.plain import read_plain
from blanketbench.report.style import pictures
from blanketbench.report.typeset import to_latex, to_markdown
from blanketbench.studies.benchmark import figures
from blanketbench.studies.benchmark.figures import OVERALL
from blanketbench.studies.benchmark.printed import CELL, paper_tables, printed_summary
from blanketbench.studies.shared.batches import by_method, in_grid_order
from blanketbench.studies.shared.sweep import sweep_files

COMPARED = ["skeleton_f1", "arrow_f1"]
AVERAGED = [*COMPARED, "shd", "aid", "true_edges", "false_edges", "seconds"]
FURTHER = ["dag_f1", "dag_shd", *AREAS]  # the last columns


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


def _means(runs: pd.DataFrame) -> dict[str, float]:
    row = {"runs": len(runs), "failed": (runs["status"] != "ok").sum(), **runs[AVERAGED].mean()}
    # A scenario's repeat has one graph at every size, so those runs are not independent.
    units = [runs[key] for key in ("scenario", "variables", "repeat")]
    for measure in COMPARED:
        both = runs[[measure, f"{measure}_baseline"]].dropna().groupby(units).mean()
        ends = difference_interval(both.iloc[:, 0], both.iloc[:, 1], measure)
        row |= zip(
            [f"{measure}_difference{end}" for end in ("", "_low", "_high")], ends, strict=True
        )
    row |= runs[FURTHER].mean().to_dict()
    for measure in (*COMPARED, "seconds"):
        _, low, high = mean_interval(runs[measure].groupby(units).mean(), measure)
        row |= {f"{measure}_low": low, f"{measure}_high": high}
    return row


def ranks_table(runs: pd.DataFrame) -> pd.DataFrame:
    """A scenario's sizes share their graphs, so each scenario counts once."""
    means = runs.groupby(["scenario", "learner"], sort=False)[[*COMPARED, "shd"]].mean()
    means["shd"] *= -1
    tables = {
        name: rank_table(of_measure.unstack(sort=False)) for name, of_measure in means.items()
    }
    return pd.concat(tables, names=["measure"]).reset_index(level=0)


def curve_table(cases: list[Comparison], learned: dict[str, list[Runs]]) -> pd.DataFrame:
    """Each learner's mean curves, or its mean points if it gave no scores."""
    parts = []
    for learner, runs in learned.items():
        for (case, _, _, keys), run in zip(cases, runs, strict=True):
            truth = counted_truth(case)
            found: dict[str, tuple]
            if run.scores is not None:
                found = {
                    k: (GRID, y) for k, y in curves(case.among_present(run.scores), *truth).items()
                }
            elif run.ok:
                found = points(case.among_present(run.graph), *truth)
            else:
                found = dict.fromkeys(figures.CURVES, (np.nan, np.nan))
            parts += [
                {**keys, "learner": learner, "curve": kind, "place": place, "x": x, "y": y}
                for kind, (xs, ys) in found.items()
                for place, (x, y) in enumerate(np.c_[xs, ys], -(run.scores is None))
            ]
    means = (
        pd.DataFrame(parts)
        .groupby([*CELL, "learner", "curve", "place"], sort=False)[["x", "y"]]
        .mean()
        .reset_index()
    )
    # A scored learner that once gave no edge at all is still drawn as its curve alone.
    is_scored = means.groupby([*CELL, "learner"])["place"].transform("max") >= 0
    return means[~is_scored | (means["place"] >= 0)].drop(columns="place")


def tabulate(
    cases: list[Path],
    runs: list[Path],
    scores: list[Path],
    baseline: str,
    variants: dict[str, list[str]],
    swept: list[Path],
    sweep: dict[str, Any],
) -> dict[str, Any]:
    every = read_all(scores, ["scenario", "learner", "detail"])
    measured = in_grid_order(every, ["scenario"], *CELL[1:], "repeat").round(4)
    for (learner, status), failed in measured.query("status != 'ok'").groupby(
        ["learner", "status"]
    ):
        print(
            f"Warning: {learner} failed {len(failed)} runs ({status}): {failed['detail'].iloc[0]}"
        )
    drawn = [one for path in cases for one in read_plain(path)]
    given_away = pd.DataFrame(
        keys | giveaways(case.table.numbers()[: len(case.truth.names)].T, case.truth.matrix)
        for case, _, _, keys in drawn
    ).round(6)
    means = given_away.drop(columns="repeat").groupby(CELL, sort=False).mean()
    summary, ranks = summary_table(measured, baseline), ranks_table(measured)
    printed, traced = printed_summary(summary, baseline), curve_table(drawn, by_method(runs))
    learners = list(summary["learner"].unique())
    drawings = {
        "rows": figures.against_size(summary, "rows", COMPARED),
        "variables": figures.against_size(summary, "variables", [*COMPARED, "seconds"]),
        "time": figures.against_time(summary, variants),
        "edges": figures.along_sweeps(summary, variants, "false_edges", "true_edges"),
        "ranks_figure": figures.rank_figure(ranks),
        **{kind: figures.curve_figure(traced, kind, learners) for kind in figures.CURVES},
    }
    return {name: pictures(figure) for name, figure in drawings.items()} | {
        "accuracy": measured[[*measured.columns.drop(FURTHER), *FURTHER]],
        "sortability": means.reset_index().round(3),
        "summary": summary.round(4),
        "ranks": ranks.assign(friedman_p=ranks["friedman_p"].map("{:.2g}".format, "ignore")),
        "curves": traced.round(4),
        "typeset": [to_markdown(printed), to_latex(printed)],
        "document": paper_tables(summary, ranks),
        "sweep": sweep_files(swept, sweep),
    }
