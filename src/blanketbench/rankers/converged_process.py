"""A Gaussian process fitted to convergence, by damped Newton steps from a few starts.

Steps are taken in the weights and not their logarithms, so that an irrelevant input reaches its
bound at once, and can leave it again.
"""

import numpy as np
from scipy.linalg import lapack, solve_triangular

from blanketbench.rankers import gaussian_process as gp

# The likelihood has many peaks. Each start is the weights' sum, the signal variance, and the
# number of gradient steps that come first.
STARTS = [(0.1, 10, 0), (0.1, 1, 10), (3, 1, 10)]
SMALLEST_GAIN, MOST_DAMPING = 0.01, 1e6


class ConvergedProcess(gp.GaussianProcess):
    def __init__(self, iterations: int = 200) -> None:
        self.iterations = iterations

    def _optimise(self, inputs: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        count, peaks = inputs.shape[1], []
        for weights, signal, lead in STARTS:
            start = np.log([*[weights / count] * count, signal, 0.1])
            if lead:
                start = gp.maximise(start, inputs, target, lead)
            peaks.append(_climb(start, inputs, target, self.iterations))
        return np.arange(count), min(peaks, key=lambda peak: peak[0])[1]


def _climb(
    parameters: np.ndarray, inputs: np.ndarray, target: np.ndarray, iterations: int
) -> tuple[float, np.ndarray]:
    """The negative log likelihood at the peak, and its parameters."""
    weight_bounds = [np.exp(gp.WEIGHT_BOUNDS)] * inputs.shape[1]
    bounds = np.array([*weight_bounds, gp.SIGNAL_BOUNDS, gp.NOISE_BOUNDS]).T
    point, damping = np.r_[np.exp(parameters[:-2]), parameters[-2:]].clip(*bounds), 1.0
    cost, gradient = gp.negative_log_likelihood(parameters, inputs, target)
    for _ in range(iterations):
        slope = gradient / np.r_[point[:-2], 1, 1]
        curvature = _average_information(parameters, inputs, target)
        while damping < MOST_DAMPING:
            damped = curvature + damping * np.diag(curvature.diagonal() + 1e-12)
            trial = _bounded_step(point, slope, damped, bounds)
            logarithms = np.r_[np.log(trial[:-2]), trial[-2:]]
            trial_cost, gradient = gp.negative_log_likelihood(logarithms, inputs, target)
            if trial_cost < cost:
                break
            damping *= 4
        else:
            break
        gain, cost, point, parameters = cost - trial_cost, trial_cost, trial, logarithms
        if gain < SMALLEST_GAIN:
            break
        damping /= 3
    return cost, parameters


def _average_information(
    parameters: np.ndarray, inputs: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """(Kⱼa)ᵀK⁻¹(Kₖa)/2, with a = K⁻¹y. It stands in for the Hessian, at two matrix products."""
    signal, factor = gp.factorise(parameters, inputs)
    dual = lapack.dpotrs(factor, target, lower=True)[0]
    signal = (np.tril(signal) + np.tril(signal, -1).T) * dual
    totals, squares = signal.sum(axis=1), inputs**2
    by_weight = inputs * (signal @ inputs) - (squares * totals[:, None] + signal @ squares) / 2
    changes = np.column_stack([by_weight, totals, np.exp(parameters[-1]) * dual])
    whitened = solve_triangular(factor, changes, lower=True, check_finite=False)
    return whitened.T @ whitened / 2


def _bounded_step(
    point: np.ndarray, slope: np.ndarray, curvature: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """Newton's step. Whatever would leave its bounds stops there, and the rest is solved again."""
    low, high = bounds
    free, trial = np.where(slope > 0, point > low, point < high), point.copy()
    while free.any():
        pull = slope + curvature[:, ~free] @ (trial - point)[~free]
        trial[free] = point[free] - np.linalg.solve(curvature[np.ix_(free, free)], pull[free])
        outside, trial = (trial < low) | (trial > high), trial.clip(low, high)
        if not outside.any():
            break
        free &= ~outside
    return trial
