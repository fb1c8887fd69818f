"""The figure of the guided study."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from blanketbench.report.style import panels, series, shared_legend


def accuracy_figure(accuracy: pd.DataFrame) -> Figure:
    generated = accuracy.dropna(subset="noise")
    families, levels = generated["system"].unique(), sorted(generated["noise"].unique())
    figure, grid = panels(len(levels), len(families), 2.7, 2.3, sharex=True, sharey=True)
    for (row, column), axes in np.ndenumerate(grid):
        family, level = families[column], levels[row]
        cell = generated[(generated["system"] == family) & (generated["noise"] == level)]
        for index, (learner, line) in enumerate(cell.groupby("learner", sort=False)):
            axes.plot(line["variables"], line["skeleton_f1"], label=learner, **series(index))
        axes.set(title=f"{family}, noise {level:.0%}", xlabel="Variables, d", ylim=(0, 1))
        axes.set(ylabel="Skeleton F1", xticks=generated["variables"].unique())
        axes.label_outer()
    shared_legend(figure, 2 * len(families))
    return figure
