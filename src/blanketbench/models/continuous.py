"""Models of one real variable given its parents: their evidence, and their predictions.

Any graph can be judged by them, whether it was learned from bins or from the values themselves.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np
from scipy.linalg import lapack
from scipy.special import ndtr, ndtri

from blanketbench.graph import blankets
from blanketbench.scenarios.mechanisms import standardise

WAVES, PAIRED_WAVES, MOST_PAIRED = 8, 4, 3
SIGNAL_TO_NOISE = np.geomspace(0.03, 300, 9)


class ContinuousModel:
    """Bayesian regression on `values[variable, row]`: straight, curved, or with interactions."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = standardise(values.T).T
        # Cosines of a bounded transform, damped so that the prior prefers smooth curves.
        orders = np.arange(1, WAVES + 1)[:, None]
        waves = np.cos(np.pi * ndtr(self.values / 1.3)[:, None] * orders) / orders
        self.curves = curves = np.concatenate([self.values[:, None] / 2, waves], axis=1)
        self._covariance = cache(lambda a, b: _centred(curves[a]) @ curves[b].T)

    def evidence(self, child: int, parents: Sequence[int]) -> float:
        """Log marginal likelihood up to a constant, averaged over bases and signal strengths."""
        if not len(parents):
            return 0.0
        # The Gram matrices of `_bases`, put together from blocks that families share.
        family, width = [*parents, child], WAVES + 1
        blocks = np.array([[self._covariance(a, b) for b in family] for a in family])
        curved = blocks.swapaxes(1, 2).reshape(len(family) * width, -1)[:-WAVES, :-WAVES]
        grams = [4 * curved[::width, ::width], curved]
        if 2 <= len(parents) <= MOST_PAIRED:
            products = _centred(self._products(parents))
            across = np.hstack([products @ self.curves[node].T for node in family])[:, :-WAVES]
            grams.append(np.block([[products @ products.T, across], [across.T, curved]]))
        each = np.concatenate([_evidence(gram, self.values.shape[1]) for gram in grams])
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
            grams = [seen @ seen.T for seen in (np.vstack([b, residual])[:, train] for b in bases)]
            each = np.array([_evidence(gram, train.sum()) for gram in grams])
            best, ratio = divmod(int(each.argmax()), len(SIGNAL_TO_NOISE))
            precision = grams[best][:-1, :-1] + np.eye(len(bases[best])) / SIGNAL_TO_NOISE[ratio]
            residual = residual - np.linalg.solve(precision, grams[best][:-1, -1]) @ bases[best]
        variance = np.mean(residual[train] ** 2) + 1e-4
        return -(residual[~train] ** 2 / variance + np.log(2 * np.pi * variance)) / 2

    def _bases(self, parents: np.ndarray) -> Iterator[np.ndarray]:
        yield self.values[parents]
        curves = np.concatenate(self.curves[parents])
        yield curves
        if 2 <= len(parents) <= MOST_PAIRED:
            yield np.vstack([self._products(parents), curves])

    def _products(self, parents: Sequence[int] | np.ndarray) -> np.ndarray:
        pairs = combinations(self.curves[list(parents), 1 : PAIRED_WAVES + 1], 2)
        return np.vstack([(2 * a[:, None] * b).reshape(PAIRED_WAVES**2, -1) for a, b in pairs])


def _centred(basis: np.ndarray) -> np.ndarray:
    return basis - basis.mean(axis=1, keepdims=True)


def _evidence(gram: np.ndarray, rows: int) -> np.ndarray:
    """For each signal-to-noise ratio, the log evidence over no inputs. `gram` is that of a centred
    basis and, last, the target."""
    size, total = len(gram) - 1, gram[-1, -1] or 1
    # One rotation of the basis makes this tridiagonal under every ratio, and those chain into one
    # matrix. Each one's pivots multiply to its determinant, and end with what is left unexplained.
    diagonal, beside = lapack.dsytrd(gram)[1:3]
    diagonal[-1] = total
    diagonals, besides = np.zeros((2, len(SIGNAL_TO_NOISE), size + 1))
    diagonals[:, :-1], besides[:, :-1] = 1 / SIGNAL_TO_NOISE[:, None], beside
    pivots = lapack.dpttrf((diagonals + diagonal).ravel(), besides.ravel()[:-1])[0]
    logs = np.log(pivots).reshape(-1, size + 1)
    volume = logs[:, :-1].sum(axis=1) + size * np.log(SIGNAL_TO_NOISE)
    return -((rows - 1) * (logs[:, -1] - np.log(total)) + volume) / 2


def normal_scores(values: np.ndarray) -> np.ndarray:
    """Each variable's ranks on a normal scale, so that no outlier decides a comparison."""
    scores = []
    for column in values:
        _, value, counts = np.unique(column, return_inverse=True, return_counts=True)
        scores.append(ndtri((counts.cumsum() - counts / 2) / len(column))[value])
    return np.array(scores)
