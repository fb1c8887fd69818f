"""Fit each fold's graph to the fold's rows, and predict the others."""

from functools import cache

import numpy as np

from blanketbench.core.equivalence import to_dag
from blanketbench.core.graph import blankets
from blanketbench.core.threads import in_threads
from blanketbench.measures.measure import HeldOut
from blanketbench.models.family import FamilyModel


class Judge:
    """One model judges every graph, so that learners of bins and of values stand on one footing."""

    def __init__(
        self, model: FamilyModel, trains: np.ndarray, inflation: float = 1, threads: int = 1
    ) -> None:
        """`inflation` is how much dependent rows overstate the evidence."""
        self.model, self.trains, self.inflation = model, trains, inflation
        self.threads = threads
        self._log_density = cache(self._log_density)  # type: ignore[method-assign]

    def gain_over_empty(self, fold_graphs: np.ndarray) -> HeldOut:
        """Each row is judged by the fold that left it out. A gap gains nothing."""
        gain = HeldOut(*np.zeros((2, self.trains.shape[1])))
        for fold, (graph, train) in enumerate(zip(fold_graphs, self.trains, strict=True)):
            dag = to_dag(graph)
            gain.given_parents[~train] = self._mean_gain(fold, dag.T)
            gain.given_blanket[~train] = self._mean_gain(fold, blankets(dag))
        if self.inflation > 1:  # so that every standard error widens
            for by_row in gain:
                by_row += (by_row - by_row.mean()) * (np.sqrt(self.inflation) - 1)
        return gain

    def _mean_gain(self, fold: int, inputs: np.ndarray) -> np.ndarray | float:
        families = [(fold, child, parents) for child, parents in enumerate(inputs) if parents.any()]
        return sum(in_threads(self._gain, families, self.threads), 0.0) / len(inputs)

    def _gain(self, fold: int, child: int, is_parent: np.ndarray) -> np.ndarray:
        parents = tuple(np.flatnonzero(is_parent).tolist())
        return self._log_density(fold, child, parents) - self._log_density(fold, child, ())

    def _log_density(self, fold: int, child: int, inputs: tuple[int, ...]) -> np.ndarray:
        model, train = self.model, self.trains[fold]
        seen = model.codings[child].codes >= 0
        if not (train & seen).any():
            return np.zeros(np.sum(~train))
        fit = model.fit(
            child, model.fitting(child, inputs), np.tile(train & seen, model.imputations)
        )
        by_imputation = fit.log_density(model.design.codes[child]).reshape(model.imputations, -1)
        return (by_imputation.mean(axis=0) * seen)[~train]
