"""The benchmark's figures: a panel for each scenario, and a series for each learner."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from blanketbench.report.style import GREY, panels, series, shared_legend

Sweeps = dict[str, list[str]]  # each of the config's learners, with the variants that it has
OVERALL = "(all)"  # in place of a scenario, for the means over all
PANELS_ACROSS = 4
LABELS = {
    "skeleton_f1": "skeleton F1",
    "arrow_f1": "arrow F1",
    "seconds": "seconds",
    "false_edges": "false edges",
    "true_edges": "true edges",
    "shd": "SHD",
}
CURVES = {
    "precision_recall": ("recall", "precision"),
    "roc": ("false positive rate", "true positive rate"),
}


def against_size(summary: pd.DataFrame, size: str, measures: list[str]) -> Figure:
    """Against `rows`, or against `variables` at the most rows. Bars are 95% intervals."""
    cells, learners = summary[summary["scenario"] != OVERALL], list(summary["learner"].unique())
    if size == "rows":
        titles = cells["scenario"] + ", " + cells["variables"].astype(str) + " columns"
    else:
        cells = _largest(cells, ["scenario", "variables"])
        is_swept = cells.groupby("scenario")["variables"].transform("nunique") > 1
        cells = cells[is_swept] if is_swept.any() else cells
        titles = cells["scenario"]
    groups = list(cells.groupby(titles, sort=False))
    across = min(PANELS_ACROSS, len(groups))
    bands = -(-len(groups) // across)
    figure, grid = panels(bands * len(measures), across, 2.8 if across > 1 else 4.5, 2.1)
    for place in range(bands * across):
        column = grid[place // across * len(measures) :][: len(measures), place % across]
        for axes, measure in zip(column, measures, strict=True):
            if place >= len(groups):
                axes.remove()
                continue
            title, cell = groups[place]
            _lines_with_bars(axes, cell, size, measure, learners, summary)
            axes.set(title=title if measure == measures[0] else "", ylabel=LABELS[measure])
            axes.set_xlabel(size if measure == measures[-1] else "")
    shared_legend(figure, 2 * across)
    return figure


def _lines_with_bars(
    axes: Any,
    cell: pd.DataFrame,
    size: str,
    measure: str,
    learners: list[str],
    summary: pd.DataFrame,
) -> None:
    for index, name in enumerate(learners):
        line, look = cell[cell["learner"] == name].sort_values(size), series(index)
        x = line[size].astype(float) * 1.1 ** (
            (index + 0.5) / len(learners) - 0.5
        )  # bars stand apart
        axes.plot(x, line[measure], label=_label(name, [name], summary), lw=1, **look)
        axes.vlines(x, line[f"{measure}_low"], line[f"{measure}_high"], look["color"], lw=0.8)
    axes.set_xscale("log")
    axes.set_xticks(sizes := cell[size].astype(float).unique(), [f"{one:,.0f}" for one in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    if measure == "seconds":
        axes.set_yscale("symlog", linthresh=0.01)
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter("{x:g}")


def against_time(summary: pd.DataFrame, sweeps: Sweeps) -> Figure:
    figure = along_sweeps(summary, sweeps, "seconds", "skeleton_f1")
    for axes in figure.axes:
        axes.set_xscale("symlog", linthresh=0.01)
        axes.set_xlim(left=0)
        axes.xaxis.set_major_formatter("{x:g}")
    return figure


def along_sweeps(summary: pd.DataFrame, sweeps: Sweeps, x: str, y: str) -> Figure:
    """A swept learner is a path, labelled with its settings."""
    for axes, cell in _panels(summary, LABELS[x], LABELS[y]):
        for index, (name, variants) in enumerate(sweeps.items()):
            line, look = cell[cell["learner"].isin(variants)], series(index)
            axes.plot(line[x], line[y], label=_label(name, variants, summary), lw=1, **look)
            for variant, *place in line[["learner", x, y]].dropna().to_numpy():
                text = variant.removeprefix(name).strip("_").replace("-", " ", 1)
                axes.annotate(
                    text, place, (4, -7), textcoords="offset points", size=6, color=look["color"]
                )
        axes.margins(0.15)
    shared_legend(axes.figure)
    return axes.figure


def curve_figure(curves: pd.DataFrame, kind: str, learners: list[str]) -> Figure:
    """A learner with scores is its mean curve, and one without is a point."""
    for axes, cell in _panels(curves[curves["curve"] == kind], *CURVES[kind]):
        for name, line in cell.groupby("learner", sort=False):
            look = series(learners.index(name)) | (
                {"marker": ""} if len(line) > 1 else {"ls": "", "ms": 6}
            )
            axes.plot(line["x"], line["y"], label=name, **look)
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    shared_legend(axes.figure)
    return axes.figure


def rank_figure(ranks: pd.DataFrame) -> Figure:
    """Two learners differ where their bars, of one critical difference each, do not overlap."""
    measures, count = ranks.groupby("measure", sort=False), ranks["learner"].nunique()
    figure, grid = panels(1, len(measures), 3.4, 0.7 + 0.3 * count)
    for axes, (measure, part) in zip(grid[0], measures, strict=True):
        half, places, p_value = (
            part["critical_difference"] / 2,
            range(len(part)),
            part["friedman_p"].iloc[0],
        )
        ends = ((part["mean_rank"] + sign * half).clip(1, count) for sign in (-1, 1))
        axes.hlines(places, *ends, color=GREY)
        axes.plot(part["mean_rank"], places, "o", color="black")
        test = "" if pd.isna(p_value) else f", Friedman's p = {p_value:.2g}"
        axes.set(
            title=f"{LABELS[measure]}{test}", ylim=(count - 0.5, -0.5), xlim=(0.7, count + 0.3)
        )
        axes.set(xlabel="Mean rank; 1 is best", yticks=places, yticklabels=part["learner"])
    return figure


def _largest(cells: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    return cells[cells["rows"] == cells.groupby(keys)["rows"].transform("max")]


def _panels(table: pd.DataFrame, x_label: str, y_label: str) -> Iterator[tuple[Any, pd.DataFrame]]:
    """For each scenario, at its most rows."""
    largest = _largest(table[table["scenario"] != OVERALL], ["scenario", "variables"])
    cells = largest.groupby(["scenario", "rows", "variables"], sort=False)
    across = min(PANELS_ACROSS, len(cells))
    _, grid = panels(-(-len(cells) // across), across, width=2.8 if across > 1 else 4.5, height=2.6)
    for axes in grid.flat[len(cells) :]:
        axes.remove()
    for axes, ((scenario, rows, variables), cell) in zip(grid.flat, cells, strict=False):
        axes.set(title=f"{scenario}, {rows:,.0f} × {variables:.0f}", xlabel=x_label, ylabel=y_label)
        yield axes, cell


def _label(name: str, variants: list[str], summary: pd.DataFrame) -> str:
    rows = summary[(summary["scenario"] == OVERALL) & summary["learner"].isin(variants)]
    failed = rows["failed"].sum()
    return f"{name} ({failed} of {rows['runs'].sum()} runs failed)" if failed else name
