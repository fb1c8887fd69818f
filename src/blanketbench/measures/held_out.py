"""How well a learner's graphs predict the rows that they were not learned from."""

import numpy as np

from blanketbench.measures.bootstrap import normal_samples, standard_score
from blanketbench.measures.measure import Measure

ONE_SIDED_5_PERCENT = 1.645


def causal_tuning(predictive: dict[str, np.ndarray], sizes: dict[str, float]) -> str:
    """The smallest blankets that predict no worse than the best, at the 5% level."""
    best = max(predictive.values(), key=np.mean)
    level = [
        n for n, rows in predictive.items() if standard_score(best - rows) < ONE_SIDED_5_PERCENT
    ]
    return min(level, key=sizes.__getitem__)


LOG_LIKELIHOOD = Measure(
    "log_likelihood",
    "Held-out likelihood",
    "Its cross-validated log likelihood less the empty graph's, for each column and row."
    " One model judges every learner's graph.",
    lambda trial: normal_samples(trial.gain.given_parents, trial.resamples, trial.seed),
    digits=3,
)
BLANKET_PREDICTION = Measure(
    "blanket_prediction",
    "Blanket prediction",
    "The same, predicting each column from its blanket.",
    lambda trial: normal_samples(trial.gain.given_blanket, trial.resamples, trial.seed),
    digits=3,
)
