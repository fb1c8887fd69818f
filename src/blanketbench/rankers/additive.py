"""A sum of one smooth curve for each input: a non-linear ranker at nearly the cost of a line."""

from typing import Self

import numpy as np

RIDGE = 3.0


class AdditiveCurves:
    def fit(self, inputs: np.ndarray, target: np.ndarray) -> Self:
        self.centre_, self.spread_ = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 1e-300)
        basis = self._basis(inputs)
        centred = basis - basis.mean(axis=0)
        gram = centred.T @ centred + RIDGE * np.eye(basis.shape[1])
        self.weights_ = np.linalg.solve(gram, centred.T @ target)
        self.intercept_ = target.mean() - basis.mean(axis=0) @ self.weights_
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return self._basis(inputs) @ self.weights_ + self.intercept_

    def predict_each_replaced(self, inputs: np.ndarray, replacement: np.ndarray) -> np.ndarray:
        """`[input, row]`: the prediction when that input alone is replaced."""
        change = (self._basis(replacement) - self._basis(inputs)) * self.weights_
        return self.predict(inputs) + change.reshape(len(inputs), -1, inputs.shape[1]).sum(axis=1).T

    def _basis(self, inputs: np.ndarray) -> np.ndarray:
        """Each input, and Chebyshev polynomials of it squashed into (-1, 1)."""
        scaled = (inputs - self.centre_) / self.spread_
        squashed = scaled / np.sqrt(2 + scaled**2)
        second = 2 * squashed**2 - 1
        return np.hstack([scaled, second / 2, squashed * (2 * second - 1) / 3, second**2 / 2])
