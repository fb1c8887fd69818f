"""Models of one real variable given its parents: their evidence, and their predictions.

Any graph can be judged by them, whether it was learned from bins or from the values themselves.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy.special import ndtr, ndtri

from blanketbench.measures.blankets import blankets

WAVES, PAIRED_WAVES, MOST_PAIRED = 8, 4, 3
SIGNAL_TO_NOISE = np.geomspace(0.03, 300, 9)


class ContinuousModel:
    """Bayesian regression on `values[variable, row]`: straight, curved, or with interactions."""

    def __init__(self, values: np.ndarray) -> None:
        centred = values - values.mean(axis=1, keepdims=True)
        self.values = centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-300)
        # Cosines of a bounded transform, damped so that the prior prefers smooth curves.
        orders = np.arange(1, WAVES + 1)[:, None]
        self.waves = np.cos(np.pi * ndtr(self.values / 1.3)[:, None] * orders) / orders

    def evidence(self, child: int, parents: Sequence[int]) -> float:
        """Log marginal likelihood up to a constant, averaged over bases and signal strengths."""
        target = self.values[child]
        if not len(parents):
            return 0.0
        each = np.concatenate([_regress(basis, target)[0] for basis in self._bases(parents)])
        return float(np.logaddexp.reduce(each) - np.log(len(each)))

    def held_out(self, dag: np.ndarray, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fit on `train`. For each other row, the log density of a variable given its parents,
        and given its blanket; both are means over the variables."""
        by_parents, by_blanket = (
            np.mean([self._predict(n, np.flatnonzero(c), train) for n, c in enumerate(links)], 0)
            for links in (dag.T, blankets(dag))
        )
        return by_parents, by_blanket

    def _predict(self, child: int, inputs: np.ndarray, train: np.ndarray) -> np.ndarray:
        residual = self.values[child] - self.values[child, train].mean()
        if len(inputs):
            bases = [b - b[:, train].mean(axis=1, keepdims=True) for b in self._bases(inputs)]
            fits = [_regress(basis[:, train], residual[train]) for basis in bases]
            best = np.argmax([evidence.max() for evidence, _ in fits])
            evidence, weights = fits[best]
            residual = residual - weights[evidence.argmax()] @ bases[best]
        variance = np.mean(residual[train] ** 2) + 1e-4
        return -(residual[~train] ** 2 / variance + np.log(2 * np.pi * variance)) / 2

    def _bases(self, parents: Sequence[int] | np.ndarray) -> Iterator[np.ndarray]:
        parents, rows = list(parents), self.values.shape[1]
        yield self.values[parents]
        curves = np.vstack([self.values[parents] / 2, *self.waves[parents]])
        yield curves
        if 2 <= len(parents) <= MOST_PAIRED:
            pairs = combinations(self.waves[parents, :PAIRED_WAVES], 2)
            yield np.vstack([curves, *(2 * (a[:, None] * b).reshape(-1, rows) for a, b in pairs)])


def _regress(basis: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each signal-to-noise ratio, the log evidence over no inputs, and the mean weights."""
    basis = basis - basis.mean(axis=1, keepdims=True)
    spectrum, directions = np.linalg.eigh(basis @ basis.T)
    along = directions.T @ (basis @ target)
    precision = np.maximum(spectrum, 0) + 1 / SIGNAL_TO_NOISE[:, None]
    unexplained = 1 - (along**2 / precision).sum(axis=1) / (target @ target or 1)
    volume = np.log(precision * SIGNAL_TO_NOISE[:, None]).sum(axis=1)
    evidence = -((len(target) - 1) * np.log(np.maximum(unexplained, 1e-12)) + volume) / 2
    return evidence, along / precision @ directions.T


def normal_scores(values: np.ndarray) -> np.ndarray:
    """Each variable's ranks on a normal scale, so that no outlier decides a comparison."""
    scores = []
    for column in values:
        _, value, counts = np.unique(column, return_inverse=True, return_counts=True)
        scores.append(ndtri((counts.cumsum() - counts / 2) / len(column))[value])
    return np.array(scores)
