"""How often each learner links a probe, against the probe's strength."""

from typing import NamedTuple

import numpy as np
import pandas as pd

MOST_POINTS, PROBES_IN_A_POINT = 5, 3


class Curve(NamedTuple):
    learner: str
    strength: np.ndarray
    found: np.ndarray


def detection_curves(records: pd.DataFrame) -> list[Curve]:
    """Strength 0 shows false alarms, and the rest finds of a true parent."""
    curves = []
    for learner, probes in records.groupby("learner", sort=False):
        found = np.where(probes["positive"], probes["recall"] > 0, probes["blanket_size"] > 0)
        points = np.clip(probes["positive"].sum() // PROBES_IN_A_POINT, 1, MOST_POINTS)
        point = np.unique(np.ceil(probes["strength"] * points), return_inverse=True)[1]
        strength, share = (
            np.bincount(point, v) / np.bincount(point) for v in (probes["strength"], found)
        )
        curves.append(Curve(learner, strength, share))
    return curves
