"""How well a learner finds the known graphs of the table's twins."""

import numpy as np

from blanketbench.measures.bootstrap import mean_samples
from blanketbench.measures.measure import Measure, Trial


def _twin_f1(trial: Trial) -> np.ndarray | None:
    return mean_samples(trial.twin_f1, trial.resamples, trial.seed) if len(trial.twin_f1) else None


TWIN_F1 = Measure(
    "twin_f1",
    "Twin F1",
    "Its blanket F1 on tables that are drawn from plausible graphs, in your columns' own scales.",
    _twin_f1,
)
