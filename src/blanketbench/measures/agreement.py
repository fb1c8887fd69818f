"""How well a learner's graph matches the graphs that the data make plausible."""

import numpy as np

from blanketbench.measures.measure import Measure, Trial


def _samples(trial: Trial) -> np.ndarray:
    return np.r_[trial.agreement.mean(), trial.agreement]


EXPECTED_F1 = Measure(
    "expected_f1",
    "Expected F1",
    "The F1 of its Markov blankets, averaged over the posterior's graphs. "
    "The recommendation rests on it.",
    _samples,
)
