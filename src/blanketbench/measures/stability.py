"""Whether a learner finds the same edges in every fold."""

import numpy as np

from blanketbench.core.graph import skeleton
from blanketbench.measures.bootstrap import mean_samples
from blanketbench.measures.measure import Measure


def stability_samples(graphs: np.ndarray, resamples: int, seed: int) -> np.ndarray:
    """One less the mean of 4p(1 - p), p being a pair's share of the fold graphs, as in StARS."""
    share = skeleton(graphs).mean(axis=0)
    by_variable = (4 * share * (1 - share)).sum(axis=1) / (len(share) - 1)
    return mean_samples(1 - by_variable, resamples, seed)


STABILITY = Measure(
    "stability",
    "Stability",
    "Whether the same edges return when some rows are left out. An empty graph scores 1.",
    lambda trial: stability_samples(trial.fold_graphs, trial.resamples, trial.seed),
)
