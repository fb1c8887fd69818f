"""How well a learner's graphs predict the rows that they were not learned from."""

from functools import cache

import numpy as np

from blanketbench.equivalence import to_dag
from blanketbench.graph import blankets
from blanketbench.measures.bootstrap import mean_samples, standard_score
from blanketbench.measures.spec import HeldOut, Measure
from blanketbench.models.family import FamilyModel

ONE_SIDED_5_PERCENT = 1.645


class Judge:
    """One model judges every graph, so that learners of bins and of values stand on one footing."""

    def __init__(self, model: FamilyModel, trains: np.ndarray) -> None:
        self.model, self.trains = model, trains
        self._log_density = cache(self._log_density)  # type: ignore[method-assign]

    def gain_over_empty(self, fold_graphs: np.ndarray) -> HeldOut:
        """Each row is judged by the fold that left it out. A gap gains nothing."""
        gain = HeldOut(*np.zeros((2, self.trains.shape[1])))
        for fold, (graph, train) in enumerate(zip(fold_graphs, self.trains, strict=True)):
            dag = to_dag(graph)
            gain.given_parents[~train] = self._mean_gain(fold, dag.T)
            gain.given_blanket[~train] = self._mean_gain(fold, blankets(dag))
        return gain

    def _mean_gain(self, fold: int, inputs: np.ndarray) -> np.ndarray | float:
        gains = (
            self._log_density(fold, child, tuple(np.flatnonzero(own).tolist()))
            - self._log_density(fold, child, ())
            for child, own in enumerate(inputs)
            if own.any()
        )
        return sum(gains, 0.0) / len(inputs)

    def _log_density(self, fold: int, child: int, inputs: tuple[int, ...]) -> np.ndarray:
        model, train = self.model, self.trains[fold]
        seen = model.codings[child].codes >= 0
        if not (train & seen).any():
            return np.zeros(np.sum(~train))
        fit = model.fit(child, model.fitting(child, inputs), np.tile(train & seen, model.copies))
        by_copy = fit.log_density(model.design.codes[child]).reshape(model.copies, -1)
        return (by_copy.mean(axis=0) * seen)[~train]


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
    "How much better than the empty graph it predicts unseen rows, in nats for each column and "
    "row. One model judges every learner's graph.",
    lambda trial: mean_samples(trial.gain.given_parents, trial.resamples, trial.seed),
    digits=3,
)
BLANKET_PREDICTION = Measure(
    "blanket_prediction",
    "Blanket prediction",
    "The same, predicting each column from its blanket.",
    lambda trial: mean_samples(trial.gain.given_blanket, trial.resamples, trial.seed),
    digits=3,
)
