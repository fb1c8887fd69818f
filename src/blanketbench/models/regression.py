"""The one regression outside the compiled kernels. Inputs are `[row, term]`."""

from enum import Enum

import numpy as np
from scipy.special import expit

RIDGE = 1e-6  # keeps collinear terms solvable
MOST_STEPS, SETTLED = 50, 1e-6


class Link(Enum):
    IDENTITY = "linear"
    LOGIT = "logistic"

    def mean(self, line: np.ndarray) -> np.ndarray:
        return expit(line) if self is Link.LOGIT else line

    def rate(self, line: np.ndarray) -> np.ndarray:
        """Of the mean's change with the line."""
        return expit(line) * expit(-line) if self is Link.LOGIT else np.ones(len(line))


def information(inputs: np.ndarray, weights: np.ndarray | None, ridge: float = RIDGE) -> np.ndarray:
    scaled = inputs if weights is None else inputs * np.sqrt(weights)[:, None]
    return scaled.T @ scaled + ridge * np.eye(inputs.shape[1])


def least_squares(
    inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray | None = None, ridge: float = RIDGE
) -> np.ndarray:
    """The slopes. `targets` are `[row]` or `[row, target]`."""
    products = inputs.T @ targets if weights is None else (inputs.T * weights) @ targets
    return np.linalg.solve(information(inputs, weights, ridge), products)


def residuals(
    inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    return targets - inputs @ least_squares(inputs, targets, weights)


def with_intercept(*inputs: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(inputs[0])), *inputs])


def fit_glm(
    inputs: np.ndarray, target: np.ndarray, link: Link, weights: np.ndarray, ridge: float = RIDGE
) -> np.ndarray:
    """The slopes, by Newton's method."""
    if link is Link.IDENTITY:
        return least_squares(inputs, target, weights, ridge)

    def loss(slopes: np.ndarray) -> float:
        line = inputs @ slopes
        return weights @ (np.logaddexp(0, line) - target * line) + ridge * slopes @ slopes / 2

    slopes = np.zeros(inputs.shape[1])
    for _ in range(MOST_STEPS):
        line, before = inputs @ slopes, loss(slopes)
        gradient = inputs.T @ (weights * (target - link.mean(line))) - ridge * slopes
        step = np.linalg.solve(information(inputs, weights * link.rate(line), ridge), gradient)
        while step @ gradient > SETTLED and loss(slopes + step) > before:
            step /= 2
        slopes += step
        if step @ gradient <= SETTLED:
            break
    return slopes
