import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from blanketbench.report.style import dots, panels, series, shared_legend


def figure_of(rows: pd.DataFrame) -> Figure:
    return _by_dependence(rows) if "dependence" in rows else _areas(rows)


def _by_dependence(rows: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 2, sharex=True, sharey=True)
    labels = {"retrieved": "Chance of retrieval", "recall": "Share of the parents found"}
    for axes, (measure, label) in zip(grid[0], labels.items(), strict=True):
        for index, (name, bands) in enumerate(rows.groupby("dataset", sort=False)):
            look, across = series(index), bands["dependence"]
            axes.plot(across, bands[measure], label=name, **look)
            axes.vlines(across, bands[f"{measure}_low"], bands[f"{measure}_high"], look["color"])
        axes.set(xlabel="Cramér's V between the parents", title=label, ylim=(0, 1.03))
    shared_legend(figure)
    return figure


def _areas(rows: pd.DataFrame) -> Figure:
    """The second column names what is compared."""
    datasets, names = rows.groupby("dataset", sort=False), rows.iloc[:, 1].unique()
    figure, grid = panels(1, len(datasets), 2.4, 0.5 + 0.3 * len(names), sharex=True, sharey=True)
    places = -np.arange(len(names))
    for axes, (name, areas) in zip(grid[0], datasets, strict=True):
        dots(axes, places, areas, "auc", **series(0))
        axes.set(title=name, xlabel="Area under the curve", yticks=places, yticklabels=names)
    return figure
