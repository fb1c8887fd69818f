"""How often each learner links a probe, against the probe's strength."""

import base64
import io

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from blanketbench.report.style import panels, series, shared_legend

MOST_POINTS, PROBES_IN_A_POINT = 5, 3


def detection_image(records: pd.DataFrame) -> str:
    """A data address. Strength 0 shows false alarms, and the rest finds of a true parent."""
    figure, grid = panels(1, 1, 5.2, 3.3)
    axes = grid[0, 0]
    for index, (learner, own) in enumerate(records.groupby("learner", sort=False)):
        found = np.where(own["positive"], own["recall"] > 0, own["blanket_size"] > 0)
        points = np.clip(own["positive"].sum() // PROBES_IN_A_POINT, 1, MOST_POINTS)
        means = own.assign(found=found).groupby(np.ceil(own["strength"] * points))
        line = means[["strength", "found"]].mean()
        # Sideways by a hair, or learners with the same rates would hide each other.
        axes.plot(line["strength"] + index / 250, line["found"], label=learner, **series(index))
    axes.set(xlabel="Strength of the planted dependence (0 is pure noise)", ylim=(-0.04, 1.04))
    axes.set_ylabel("Probes linked")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    shared_legend(figure)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(buffer.getvalue()).decode()
