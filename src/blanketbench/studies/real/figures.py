"""The figures of the study on real tables."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from blanketbench.report.style import COLOURS, GREY, dots, panels, shared_legend

TITLES = {"direction": "Arrows that point forwards", "skeleton_f1": "Skeleton F1"}


def arrow_figure(accuracy: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 1, 6, 3)
    judged = accuracy.dropna(subset="arrows").groupby("learner", sort=False)
    sums, axes = judged[["forwards", "arrows"]].sum(), grid[0, 0]
    names = [f"{name} ({tables} tables)" for name, tables in judged.size().items()]
    axes.barh(names, sums["forwards"], color=COLOURS[0], label="forwards")
    axes.barh(names, sums["forwards"] - sums["arrows"], color=COLOURS[1], label="backwards")
    axes.xaxis.set_major_formatter(lambda count, _: f"{abs(count):.0f}")
    axes.set(xlabel="Arrows whose true direction is known", ylim=(len(names) - 0.4, -0.6))
    shared_legend(figure)
    return figure


def measure_figure(measures: pd.DataFrame) -> Figure:
    figure, grid = panels(1, len(TITLES), 3.8, 3, sharey=True)
    names = measures["measure"].unique().tolist()
    for axes, (quality, title) in zip(grid[0], TITLES.items(), strict=True):
        part = measures[measures["quality"] == quality]
        places = [-names.index(name) for name in part["measure"]]
        dots(axes, places, part, "correlation")
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set(title=title, xlabel="Rank correlation across learners", xlim=(-1.05, 1.05))
        axes.set_yticks(-np.arange(len(names)), names)
    return figure
