"""The figures of the Markov blanket retrieval study."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from blanketbench.core.tsv import read_all, read_tsv
from blanketbench.report.style import GREY, dots, panels, pictures, series, shared_legend
from blanketbench.report.typeset import formats
from blanketbench.studies.mbr.tables import complexity_table
from blanketbench.studies.shared.sweep import sweep_files

RATES = ["false_positive_rate", "true_positive_rate"]
MOST_DIFFERENCES = 40  # a sweep has hundreds of pairs, and figures of its own


def roc_figure(curves: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 1, 3.8, 3.7)
    axes = grid[0, 0]
    axes.plot([0, 1], [0, 1], ":", color=GREY, label="chance")
    for index, (parents, cell) in enumerate(curves.groupby("parents")):
        alarms, hits = cell.loc[cell["reading"] == "auc", RATES].to_numpy().T
        label = f"k = {parents}, auc {np.trapezoid(hits, alarms):.2f}"
        axes.plot(alarms, hits, label=label, markevery=0.15, **series(index))
        strict = cell.loc[(cell["reading"] == "strict_auc") & (cell["threshold"] == 1), RATES]
        axes.plot(*strict.to_numpy().T, linestyle="", ms=9, fillstyle="none", **series(index))
    axes.plot([], [], "o", ms=9, fillstyle="none", color=GREY, label="strict_auc's point")
    axes.set(xlabel="False positive rate", ylabel="True positive rate", aspect="equal")
    axes.set_title(f"{curves['dataset'].iloc[0]}, {curves['learner'].iloc[0]}")
    axes.legend(loc="lower right")
    return figure


def shared_roc_figure(curves: pd.DataFrame) -> Figure:
    """Every learner on one table, with a panel for each k."""
    fair, learners = curves[curves["reading"] == "auc"], list(curves["learner"].unique())
    figure, grid = panels(1, curves["parents"].nunique(), 3.5, 3.6, sharey=True)
    for axes, (parents, cell) in zip(grid[0], fair.groupby("parents"), strict=True):
        axes.plot([0, 1], [0, 1], ":", color=GREY)
        for learner, line in cell.groupby("learner", sort=False):
            alarms, hits = line[RATES].to_numpy().T
            label = f"{learner}, auc {np.trapezoid(hits, alarms):.2f}"
            axes.plot(alarms, hits, label=label, markevery=0.15, **series(learners.index(learner)))
        axes.set(xlabel="False positive rate", title=f"{cell['dataset'].iloc[0]}, k = {parents}")
        axes.legend(loc="lower right", fontsize=8 if len(learners) < 5 else 6)
    grid[0, 0].set_ylabel("True positive rate")
    return figure


def detection_figure(detection: pd.DataFrame) -> Figure:
    measures = {
        "retrieved": "Chance of retrieval",
        "recall": "Blanket recall",
        "precision": "Blanket precision",
    }
    datasets, learners = detection["dataset"].unique(), list(detection["learner"].unique())
    sizes = sorted(detection["parents"].unique())
    figure, grid = panels(len(measures), len(datasets), 3, 2.1, sharex=True, sharey=True)
    for column, dataset in zip(grid.T, datasets, strict=True):
        lines = detection[detection["dataset"] == dataset].groupby(["learner", "parents"])
        for (learner, parents), line in lines:
            dashes = ["--", "-", ":", "-."][learners.index(learner) % 4]
            look = series(sizes.index(parents)) | {"linestyle": dashes, "linewidth": 1}
            for axes, measure in zip(column, measures, strict=True):
                axes.plot(
                    line["strength"], line[measure], label=f"{learner}, k = {parents}", **look
                )
        column[0].set(title=dataset, ylim=(-0.03, 1.03))
        column[-1].set_xlabel("Strength of the probe")
    for axes, label in zip(grid[:, 0], measures.values(), strict=True):
        axes.set_ylabel(label)
    shared_legend(figure, min(len(datasets), len(learners)))
    return figure


def difference_figure(differences: pd.DataFrame) -> Figure:
    differences = differences.head(MOST_DIFFERENCES)
    figure, grid = panels(1, 2, 3.8, 0.9 + 0.28 * len(differences), sharex=True, sharey=True)
    pairs = differences["learner"] + " − " + differences["baseline"]
    several = pairs.nunique() != 1
    labels = [
        f"{row.dataset}, k = {row.parents}" + (f", {pair}" if several else "")
        for row, pair in zip(differences.itertuples(), pairs, strict=True)
    ]
    places = -np.arange(len(labels))
    for axes, reading in zip(grid[0], ["auc", "strict_auc"], strict=True):
        axes.axvline(0, color=GREY, linewidth=0.8)
        dots(axes, places, differences, reading, label="ours, 95% interval", **series(0))
        axes.plot(differences["published"], places, ls="", label="published", **series(1))
        axes.set(title=reading, xlabel="Difference" if several else pairs.iloc[0])
        axes.set_yticks(places, labels)
        axes.locator_params("x", nbins=5)
    shared_legend(figure)
    if len(differences) == MOST_DIFFERENCES:
        figure.suptitle(f"The first {MOST_DIFFERENCES} rows of differences.tsv")
    return figure


def present(
    tables: list[Path],
    curves: list[Path],
    detection: Path,
    differences: Path,
    swept: list[Path],
    sweep: dict[str, Any],
) -> dict[str, Any]:
    every = read_all(curves, ["dataset", "learner"])
    figures = [roc_figure(cell) for _, cell in every.groupby(["dataset", "learner"], sort=False)]
    figures += [shared_roc_figure(cell) for _, cell in every.groupby("dataset", sort=False)]
    return {
        "table1": formats(complexity_table({path.stem: read_tsv(path) for path in tables})),
        "roc": [file for figure in figures for file in pictures(figure)],
        "sweep": sweep_files(swept, sweep),
        "detection": pictures(detection_figure(read_tsv(detection))),
        "differences": pictures(difference_figure(read_tsv(differences))),
    }
