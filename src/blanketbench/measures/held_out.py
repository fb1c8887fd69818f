"""How well a learner's graphs predict the rows that they were not learned from."""

from typing import Protocol

import numpy as np

from blanketbench.equivalence import to_dag
from blanketbench.measures.bootstrap import mean_samples, standard_score
from blanketbench.measures.spec import HeldOut, Measure

ONE_SIDED_5_PERCENT = 1.645


class Model(Protocol):
    def held_out(self, dag: np.ndarray, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]: ...


def held_out_rows(model: Model, graphs: np.ndarray, trains: np.ndarray) -> HeldOut:
    """Each row is judged by the fold that left it out."""
    given_parents, given_blanket = np.empty((2, trains.shape[1]))
    for graph, train in zip(graphs, trains, strict=True):
        given_parents[~train], given_blanket[~train] = model.held_out(to_dag(graph), train)
    return HeldOut(given_parents, given_blanket)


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
