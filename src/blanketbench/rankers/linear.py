"""Least squares without scikit-learn, whose import takes far longer than the fits."""

from typing import Self

import numpy as np


class LeastSquares:
    """The minimum-norm solution, since a noise-free linear system has a singular design."""

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> Self:
        centre = inputs.mean(axis=0)
        self.weights_ = np.linalg.lstsq(inputs - centre, target - target.mean(), rcond=1e-10)[0]
        self.intercept_ = target.mean() - centre @ self.weights_
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights_ + self.intercept_
