"""The figures of the validation study."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from blanketbench.report.style import GREY, dots, panels, series, shared_legend


def regret_figure(summary: pd.DataFrame, outcomes: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 3, 3.1, 3.6, sharey=True)
    overall, by_size, ranks = grid[0]
    places = -np.arange(len(summary))
    dots(overall, places, summary, "regret")
    overall.set_yticks(places, summary["rule"])
    overall.set(title="All samples, 95% interval", xlabel="Mean regret in blanket F1")
    for index, (rows, part) in enumerate(outcomes.groupby("rows")):
        means = part.groupby("rule")["regret"].mean()[summary["rule"]]
        by_size.plot(means, places, ls="", label=f"{rows:,} rows", **series(index))
    by_size.set(title="By sample size", xlabel="Mean regret in blanket F1")
    ranks.barh(places, summary["rank_correlation"], 0.6, color=GREY)
    ranks.set(title="Order of the learners", xlabel="Rank correlation with true F1")
    for axes in grid[0]:
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.grid(axis="y", alpha=0.25)
    shared_legend(figure)
    return figure


def reliability_figure(kinds: dict[str, pd.DataFrame]) -> Figure:
    figure, grid = panels(1, len(kinds), 3.6, 3.7)
    for axes, (kind, bins) in zip(grid[0], kinds.items(), strict=True):
        axes.plot([0, 1], [0, 1], ":", color=GREY)
        axes.plot(bins["confidence"], bins["share_true"], **series(0))
        for row in bins.itertuples():
            place = row.confidence, row.share_true
            axes.annotate(f"{row.pairs:,}", place, (5, -9), textcoords="offset points", size=7)
        axes.set(xlabel="Confidence (labels count pairs)", ylabel="Share true", aspect="equal")
        axes.set_title(f"{kind}: calibration error {bins['share_of_error'].sum():.3f}")
    return figure
