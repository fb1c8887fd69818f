"""The figures of the relevance ranking study."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch

from blanketbench.measures.interaction import interaction_network
from blanketbench.report.style import COLOURS, GREY, panels, pictures, series, shared_legend

AXIS_NAMES = {"variables": "Variables, d", "noise": "Noise ratio"}


def trend_figure(quality: pd.DataFrame, along: str) -> Figure:
    """NDCG against `variables` or `noise`, one panel for each family and level of the other."""
    other = "noise" if along == "variables" else "variables"
    rows = quality[quality["measure"] == "ndcg"]
    families, levels = rows["system"].unique(), sorted(rows[other].unique())
    figure, grid = panels(len(families), len(levels), 2.3, 2.3, sharex=True, sharey=True)
    for (row, column), axes in np.ndenumerate(grid):
        cell = rows[(rows["system"] == families[row]) & (rows[other] == levels[column])]
        for index, (ranker, line) in enumerate(cell.groupby("ranker", sort=False)):
            line = line.sort_values(along)
            error, look = line["sd"] / np.sqrt(line["instances"]), series(index)
            axes.plot(line[along], line["mean"], label=ranker, lw=1, **look)
            ends = ((line["mean"] + sign * error).clip(0, 1) for sign in (-1, 1))
            axes.vlines(line[along], *ends, look["color"], lw=1)
        level = f"d = {levels[column]}" if along == "noise" else f"noise {levels[column]:.0%}"
        axes.set(title=f"{families[row]}, {level}", xlabel=AXIS_NAMES[along])
        axes.set_ylabel("NDCG ± standard error")
        axes.label_outer()
    shared_legend(figure, 2 * len(levels))
    return figure


def published_figure(quality: pd.DataFrame) -> Figure:
    rows = quality[quality["measure"] == "ndcg"]
    figure, grid = panels(1, rows["system"].nunique(), 3.4, 3.4, sharex=True, sharey=True)
    for axes, (family, cell) in zip(grid[0], rows.groupby("system", sort=False), strict=True):
        axes.plot([0.4, 1], [0.4, 1], ":", color=GREY)
        for index, (ranker, points) in enumerate(cell.groupby("ranker", sort=False)):
            if points["published"].notna().any():
                axes.plot(points["published"], points["mean"], ls="", label=ranker, **series(index))
        axes.set(title=family, xlabel="Published NDCG", ylabel="Our NDCG")
    shared_legend(figure)
    return figure


def network_figure(graph: np.ndarray, impacts: dict[str, np.ndarray], title: str) -> Figure:
    networks = {"true graph": graph}
    networks |= {name: interaction_network(matrix) > 0 for name, matrix in impacts.items()}
    columns = min(len(networks), 4)
    figure, grid = panels(-(-len(networks) // columns), columns, 3, 3)
    places = _layered_places(graph)
    for axes in grid.flat:
        axes.set_axis_off()
    looks: dict[bool, dict[str, Any]] = {
        True: {"color": COLOURS[0], "linestyle": "-"},
        False: {"color": COLOURS[1], "linestyle": "--"},
    }
    arrow: dict[str, Any] = {"arrowstyle": "-|>", "connectionstyle": "arc3,rad=.12"}
    arrow |= {"mutation_scale": 7, "shrinkA": 6, "shrinkB": 6}
    for axes, (name, network) in zip(grid.flat, networks.items(), strict=False):
        for source, target in np.argwhere(network):
            look = arrow | looks[graph[source, target]]
            axes.add_patch(FancyArrowPatch(places[source], places[target], **look))
        axes.scatter(*places.T, s=130, facecolor="white", edgecolor=GREY, zorder=3)
        for variable, place in enumerate(places):
            axes.text(*place, variable, ha="center", va="center", size=6, zorder=4)
        axes.set_title(name)
        axes.margins(0.08)
    grid[0, 0].plot([], [], label="a true input", **looks[True])
    grid[0, 0].plot([], [], label="not an input", **looks[False])
    figure.suptitle(title)
    shared_legend(figure)
    return figure


def _layered_places(graph: np.ndarray) -> np.ndarray:
    depth = np.zeros(len(graph), int)
    for _ in graph:
        depth = (graph * (depth[:, None] + 1)).max(axis=0)
    across = np.zeros(len(graph))
    for level in np.unique(depth):
        across[depth == level] = (np.arange((depth == level).sum()) + 0.5) / (depth == level).sum()
    return np.column_stack([across, -depth])


def ranking_figures(
    quality: pd.DataFrame, systems: list[tuple[dict, Any]], impacts: dict[str, list[np.ndarray]]
) -> dict[str, list[bytes]]:
    """The network is that of the system nearest to GP, d = 20 and 5% noise."""
    gaps = [(k["system"] != "gp", abs(k["variables"] - 20), k["noise"] != 0.05) for k, _ in systems]
    keys, system = systems[place := gaps.index(min(gaps))]
    title = "{system}, d = {variables}, noise {noise:.0%}".format(**keys)
    found = {name: of_ranker[place] for name, of_ranker in impacts.items()}
    return {
        "variables": pictures(trend_figure(quality, "variables")),
        "noise": pictures(trend_figure(quality, "noise")),
        "published": pictures(published_figure(quality)),
        "network": pictures(network_figure(system.graph, found, title)),
    }
