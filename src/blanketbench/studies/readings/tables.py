"""How far each reading is from the published cells, and how much of their pattern is noise."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import chi2

from blanketbench.core.reads import watched
from blanketbench.core.seeds import derive_rng
from blanketbench.core.tsv import read_all, read_tsv
from blanketbench.measures.roc import area_by_probe
from blanketbench.report.style import GREY, panels, pictures, series, shared_legend
from blanketbench.studies.mbr.tables import KEYS, PUBLISHED
from blanketbench.studies.readings.learn import SEARCHES

PAPERS_PROBES, RUNS_OF_A_PROBE = 1100, 50


def tabulate(records: list[Path], seed: int) -> dict[str, Any]:
    by_probe = _areas_by_probe(read_all(records, ["dataset"]), seed)
    cells = by_probe.groupby(["reading", "ties", *KEYS], sort=False)["area"].agg(
        auc="mean", error="sem"
    )
    paper = read_tsv(watched(PUBLISHED)).rename(columns={"auc": "published"})
    cells = cells.reset_index().merge(paper, how="left")
    known = cells.dropna(subset="published")
    readings = pd.DataFrame(
        [
            [*keys, *_distances(part)]
            for keys, part in known.groupby(["reading", "ties"], sort=False)
        ],
        columns=["reading", "ties", "mean", "mean_absolute_difference", "correlation", "gap"],
    )
    return {
        "cells": cells.round(4),
        "readings": readings.round(3),
        "noise": _noise_table(by_probe[by_probe["reading"] == "ours"].merge(paper)).round(4),
        "figure": pictures(_figure(readings)),
    }


def _areas_by_probe(records: pd.DataFrame, seed: int) -> pd.DataFrame:
    parts = []
    for _, cell in records.groupby(["reading", *KEYS], sort=False):
        lots = derive_rng(seed, "ties", *cell.iloc[0][KEYS]).random(len(cell))
        score = cell["score"]
        hits = {"strict": score == 1, "random": lots < score, "generous": score > 0, "fair": score}
        parts += [
            cell[["reading", *KEYS, "probe"]].assign(
                ties=ties, area=area_by_probe(cell.assign(hit=hit), "hit")
            )
            for ties, hit in hits.items()
        ]
    return pd.concat(parts)


def _gaps(cells: pd.DataFrame, column: str, index: list[str]) -> pd.Series:
    """The large search's less the small one's."""
    both = cells.pivot(index=index, columns="learner", values=column)
    return both[SEARCHES[1]] - both[SEARCHES[0]]


def _distances(cells: pd.DataFrame) -> list[float]:
    """The last is the root mean square of the gaps between the searches."""
    ours, theirs = cells["auc"], cells["published"]
    gap = np.sqrt((_gaps(cells, "auc", ["dataset", "parents"]) ** 2).mean())
    return [ours.mean(), (ours - theirs).abs().mean(), ours.corr(theirs), gap]


def _noise_table(by_probe: pd.DataFrame) -> pd.DataFrame:
    """For three ways in which the paper may have drawn its probes, were our reading right.

    Our probes get one graph, and the paper's 50, so the first two overstate its noise.
    """
    rows, pair = [], ["dataset", "parents"]
    for ties, part in by_probe.groupby("ties", sort=False):
        cells = part.groupby(KEYS, as_index=False).agg(
            variance=("area", "var"), published=("published", "first")
        )
        gaps, published = (
            _gaps(part, "area", [*pair, "probe"]).groupby(pair),
            _gaps(cells, "published", pair),
        )
        apart = cells.groupby(pair)["variance"].sum()
        for probes, of_gap, count in [
            ("shared by the searches", gaps.var(), PAPERS_PROBES),
            ("fresh for each cell", apart, PAPERS_PROBES),
            ("fresh for each run", apart, PAPERS_PROBES * RUNS_OF_A_PROBE),
        ]:
            of_cell = cells["variance"].mean() / count
            misfit = ((published - gaps.mean()) ** 2 / (of_gap / count + gaps.sem() ** 2)).sum()
            shares = (
                of_cell / cells["published"].var(),
                of_gap.mean() / count / (published**2).mean(),
            )
            rows.append([ties, probes, np.sqrt(of_cell), *shares, chi2.sf(misfit, len(published))])
    columns = ["ties", "probes", "error", "share_of_cells", "share_of_gaps", "p_of_gaps"]
    return pd.DataFrame(rows, columns=columns)


def _figure(readings: pd.DataFrame) -> Figure:
    names = list(readings["reading"].unique())
    figure, grid = panels(1, 2, 3.4, 0.8 + 0.28 * len(names), sharey=True)
    titles = {"mean_absolute_difference": "Mean absolute difference", "correlation": "Correlation"}
    for axes, (measure, title) in zip(grid[0], titles.items(), strict=True):
        for index, (ties, part) in enumerate(readings.groupby("ties", sort=False)):
            axes.plot(
                part[measure], -np.arange(len(part)), ls="", label=f"{ties} ties", **series(index)
            )
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set(
            xlabel=title,
            yticks=-np.arange(len(names)),
            yticklabels=names,
        )
        axes.grid(axis="y", alpha=0.25)
    grid[0, 1].set_xlim(-1, 1)
    figure.suptitle("Against the published cells")
    shared_legend(figure)
    return figure
