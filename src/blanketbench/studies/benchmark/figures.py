"""The benchmark's figures: a panel for each scenario and size, and a series for each learner."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from blanketbench.report.style import panels, series, shared_legend

Sweeps = dict[str, list[str]]  # each of the config's learners, with the variants that it has
OVERALL = "(all)"  # in place of a scenario, for the means over all
PANELS_ACROSS = 4


def against_rows(summary: pd.DataFrame, sweeps: Sweeps) -> Figure:
    figure, learners = Figure(), [name for names in sweeps.values() for name in names]
    for axes, cell in _panels(summary, "rows", "skeleton F1", largest_only=False):
        for index, name in enumerate(learners):
            line = cell[cell["learner"] == name]
            axes.plot(
                line["rows"], line["skeleton_f1"], label=_label(name, summary), **series(index)
            )
        axes.set_xscale("log")
        axes.set_xticks(sizes := cell["rows"].unique(), [f"{size:,.0f}" for size in sizes])
        axes.xaxis.set_minor_locator(NullLocator())
        figure = axes.figure
    shared_legend(figure)
    return figure


def against_time(summary: pd.DataFrame, sweeps: Sweeps) -> Figure:
    figure = _along_sweeps(summary, sweeps, ("seconds", "seconds"), ("skeleton_f1", "skeleton F1"))
    for axes in figure.axes:
        axes.set_xscale("symlog", linthresh=0.01)
        axes.set_xlim(left=0)
        axes.xaxis.set_major_formatter("{x:g}")
    return figure


def true_against_false(summary: pd.DataFrame, sweeps: Sweeps) -> Figure:
    return _along_sweeps(
        summary, sweeps, ("false_edges", "false edges"), ("true_edges", "true edges")
    )


def _along_sweeps(
    summary: pd.DataFrame, sweeps: Sweeps, across: tuple[str, str], up: tuple[str, str]
) -> Figure:
    (x, x_label), (y, y_label), figure = across, up, Figure()
    for axes, cell in _panels(summary, x_label, y_label, largest_only=True):
        for index, (name, variants) in enumerate(sweeps.items()):
            line = cell[cell["learner"].isin(variants)]
            axes.plot(line[x], line[y], label=_label(name, summary, variants), **series(index))
        figure = axes.figure
    shared_legend(figure)
    return figure


def _panels(
    summary: pd.DataFrame, x_label: str, y_label: str, largest_only: bool
) -> Iterator[tuple[Any, pd.DataFrame]]:
    cells = summary[summary["scenario"] != OVERALL].groupby(["scenario", "variables"], sort=False)
    across = min(PANELS_ACROSS, len(cells))
    _, grid = panels(-(-len(cells) // across), across, width=2.8 if across > 1 else 4.5, height=2.4)
    for axes in grid.flat[len(cells) :]:
        axes.remove()
    for axes, ((scenario, variables), cell) in zip(grid.flat, cells, strict=False):
        title = f"{scenario}, {variables:.0f} columns"
        if largest_only:
            cell = cell[cell["rows"] == cell["rows"].max()]
            title = f"{scenario}, {cell['rows'].max():,.0f} × {variables:.0f}"
        axes.set(title=title, xlabel=x_label, ylabel=y_label)
        yield axes, cell


def _label(name: str, summary: pd.DataFrame, variants: list[str] | None = None) -> str:
    rows = summary[(summary["scenario"] == OVERALL) & summary["learner"].isin(variants or [name])]
    failed = rows["failed"].sum()
    return f"{name} ({failed} of {rows['runs'].sum()} runs failed)" if failed else name


FIGURES = {"rows": against_rows, "time": against_time, "edges": true_against_false}
