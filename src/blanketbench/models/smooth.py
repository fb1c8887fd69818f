"""The evidence of smooth regressions, for real columns: straight, curved, or with interactions.

Many small terms under one prior see a curve in fewer rows than single terms do.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from blanketbench.core.centring import standardise

WAVES, PAIRED_WAVES, MOST_PAIRED = 8, 4, 3
SIGNAL_TO_NOISE = np.geomspace(0.03, 300, 9)


class SmoothModel:
    """Bayesian regression on `values[variable, row]`: straight, curved, or with interactions."""

    def __init__(self, values: np.ndarray, rows: float | None = None) -> None:
        """`rows` is what the table is worth, if that is less than it has."""
        self.rows = rows or values.shape[1]
        self.values = standardise(values.T).T
        # Cosines of a bounded transform, damped so that the prior prefers smooth curves.
        orders = np.arange(1, WAVES + 1)[:, None]
        waves = np.cos(np.pi * ndtr(self.values / 1.3)[:, None] * orders) / orders
        self.curves = curves = np.concatenate([self.values[:, None] / 2, waves], axis=1)
        self._covariance = cache(lambda a, b: _centred(curves[a]) @ curves[b].T)

    def evidence(self, child: int, parents: Sequence[int] | np.ndarray) -> float:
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
        weight = self.rows / self.values.shape[1]
        each = np.concatenate([_evidence(gram * weight, self.rows) for gram in grams])
        return float(np.logaddexp.reduce(each) - np.log(len(each)))

    def _products(self, parents: Sequence[int] | np.ndarray) -> np.ndarray:
        pairs = combinations(self.curves[list(parents), 1 : PAIRED_WAVES + 1], 2)
        return np.vstack([(2 * a[:, None] * b).reshape(PAIRED_WAVES**2, -1) for a, b in pairs])


def _centred(basis: np.ndarray) -> np.ndarray:
    return basis - basis.mean(axis=1, keepdims=True)


def _evidence(gram: np.ndarray, rows: float) -> np.ndarray:
    """For each signal-to-noise ratio, the log evidence over no inputs. `gram` is that of a centred
    basis and, last, the target."""
    from scipy.linalg import lapack  # slow to import, and most tables never need it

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
