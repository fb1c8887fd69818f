"""The one test of conditional independence, on the family model."""

from functools import cache

import numpy as np
from scipy.special import chdtrc

from blanketbench.models.family import FamilyModel

PSEUDO_ROWS = 5  # a rare level's own products say too little of their spread
BY_CURVE = 1 / 11  # of the level goes to the Bayes factor, and the rest to the covariance
Given = tuple[int, ...]  # in order


class IndependenceTest:
    def __init__(self, model: FamilyModel) -> None:
        self.model = model
        self.evidence, self._residuals = cache(self._evidence), cache(self._fit_residuals)

    def log_p(self, one: int, other: int, given: Given) -> float:
        """By the covariance of residuals (Shah and Peters, 2020), which holds if either fit does;
        or by a Bayes factor, which also sees a pure curve."""
        left, right = (self._residuals(end, given) for end in (one, other))
        products = (left[:, None] * right).reshape(-1, left.shape[1])
        typical = np.kron(left @ left.T, right @ right.T) / left.shape[1] ** 2
        sums, spread = products.sum(axis=1), products @ products.T + PSEUDO_ROWS * typical
        temperature = self.model.relative_temperature[one, other]
        statistic = sums @ np.linalg.pinv(spread, hermitian=True) @ sums
        statistic *= self.model.weights[0] / temperature
        tail = chdtrc(len(sums), max(statistic, 0))
        by_covariance = np.log(tail) if tail else -statistic / 2
        by_curve = -min(self.gain(one, other, given), self.gain(other, one, given)) / temperature
        return float(min(by_covariance - np.log1p(-BY_CURVE), by_curve - np.log(BY_CURVE), 0))

    def gain(self, child: int, parent: int, given: Given) -> float:
        """The log Bayes factor for one more parent."""
        return self.evidence(child, tuple(sorted([*given, parent]))) - self.evidence(child, given)

    def _evidence(self, child: int, parents: Given) -> float:
        return self.model.evidence(child, self.model.fitting(child, parents))

    def _fit_residuals(self, column: int, given: Given) -> np.ndarray:
        return self.model.noise(column, given)[: max(self.model.widths[column], 1)]
