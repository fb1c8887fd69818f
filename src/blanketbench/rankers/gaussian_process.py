"""Gaussian process regression with one length scale for each input, by marginal likelihood.

The parameters are a vector of logarithms: each input's inverse squared length scale, then the
signal variance, then the noise variance.
"""

from functools import partial
from typing import Self

import numpy as np
from scipy.linalg import blas, lapack
from scipy.optimize import minimize

from blanketbench.core.centring import standardise
from blanketbench.core.lanes import aligned
from blanketbench.rankers.kernel_matrix import PANEL_ROWS, exponentiate, padded_size, weigh_kernel

WEIGHT_BOUNDS, SIGNAL_BOUNDS, NOISE_BOUNDS = np.log([(1e-10, 1e3), (1e-3, 1e4), (1e-6, 10)])


class GaussianProcess:
    """`start` is every length scale's first value: a number, or "sqrt" for √inputs."""

    def __init__(self, start: float | str = "sqrt", iterations: int = 50) -> None:
        self.start = start
        self.iterations = iterations

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> Self:
        spread = inputs.std(axis=0)
        self.centre_, self.spread_ = inputs.mean(axis=0), np.where(spread > 0, spread, 1)
        self.target_centre_, self.target_spread_ = target.mean(), target.std()
        scaled, response = standardise(inputs), standardise(target)
        self.used_inputs_, self.parameters_ = self._optimise(scaled, response)
        self.inputs_ = scaled[:, self.used_inputs_]
        factor = factorise(self.parameters_, self.inputs_)[1]
        self.dual_ = lapack.dpotrs(factor, response, lower=True)[0]
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        scaled = self._scale(inputs)
        blocks = np.array_split(scaled, len(scaled) // 256 + 1)  # each kernel stays in the cache
        mean = [_kernel(self.parameters_, block, self.inputs_) @ self.dual_ for block in blocks]
        return np.concatenate(mean) * self.target_spread_ + self.target_centre_

    def predict_each_replaced(self, inputs: np.ndarray, replacement: np.ndarray) -> np.ndarray:
        """`[input, row]`: the prediction when that input alone is replaced.

        One input adds a term of rank two to the kernel's exponent, so the rest is computed once.
        """
        old, new, known = self._scale(inputs), self._scale(replacement), self.inputs_
        weights = np.exp(self.parameters_[:-2])
        exponent = _exponent(self.parameters_, old, known)
        means = np.tile(_exponential(exponent.copy()) @ self.dual_, (inputs.shape[1], 1))
        for place, column in enumerate(self.used_inputs_):
            before, after = old[:, place], new[:, place]
            by_row = weights[place] * np.c_[after - before, (before**2 - after**2) / 2]
            altered = by_row @ np.array([known[:, place], np.ones(len(known))])
            altered += exponent
            means[column] = _exponential(altered) @ self.dual_
        return means * self.target_spread_ + self.target_centre_

    def _scale(self, inputs: np.ndarray) -> np.ndarray:
        return ((inputs - self.centre_) / self.spread_)[:, self.used_inputs_]

    def _optimise(self, inputs: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The inputs that the model keeps, and its parameters."""
        count = inputs.shape[1]
        length = np.sqrt(count) if self.start == "sqrt" else float(self.start)
        start = np.log([*[length**-2] * count, 1, 0.1])
        return np.arange(count), maximise(start, inputs, target, self.iterations)


def maximise(
    start: np.ndarray, inputs: np.ndarray, target: np.ndarray, iterations: int
) -> np.ndarray:
    """Climb in logarithms. Spend any iterations left on the weights themselves, which can bring
    back an input whose logarithm has sunk to where the gradient vanishes."""
    bounds = np.array([*[WEIGHT_BOUNDS] * inputs.shape[1], SIGNAL_BOUNDS, NOISE_BOUNDS])
    climb = partial(minimize, args=(inputs, target), jac=True, method="L-BFGS-B")
    options = {"maxiter": iterations, "ftol": 1e-4 / iterations}
    first = climb(negative_log_likelihood, start, bounds=bounds, options=options)
    if first.nit >= iterations:
        return first.x
    weights = np.exp(first.x[:-2])
    units = weights + weights.max() / 1000

    def logarithms(point: np.ndarray) -> np.ndarray:
        return np.r_[np.log(point[:-2] * units), point[-2:]]

    def objective(point: np.ndarray, *data: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = negative_log_likelihood(logarithms(point), *data)
        return value, gradient / np.r_[point[:-2], 1, 1]

    bounds[:-2] = np.exp(bounds[:-2]) / units[:, None]
    options["maxiter"] -= first.nit
    second = climb(objective, np.r_[weights / units, first.x[-2:]], bounds=bounds, options=options)
    return logarithms(second.x)


def negative_log_likelihood(
    parameters: np.ndarray, inputs: np.ndarray, target: np.ndarray
) -> tuple[float, np.ndarray]:
    """The value and its gradient, which takes two matrix products whatever the inputs."""
    rows, size = len(target), padded_size(len(target))
    weights, noise = np.exp(parameters[:-2]), np.exp(parameters[-1])
    scaled = np.zeros((size, len(weights)))
    np.multiply(inputs, np.sqrt(weights), out=scaled[:rows])
    weighted = blas.dsyrk(1, scaled.T, trans=True).T
    offsets, totals = (parameters[-2] - weighted.diagonal()) / 2, np.zeros(size)
    scratch = [aligned(height * size).reshape(height, size) for height in (size, PANEL_ROWS)]
    misfit, trace = weigh_kernel(weighted, offsets, noise, target.copy(), *scratch, totals)
    if not np.isfinite(misfit):
        return negative_log_likelihood(_noisier(parameters), inputs, target)
    products = np.einsum("ji,ij->j", blas.dtrmm(1, weighted.T, scaled.T, side=True), scaled)
    by_weight = products - totals @ scaled**2 / 2
    gradient = np.append(by_weight, [totals.sum() / 2, noise * trace / 2])
    return (misfit + rows * np.log(2 * np.pi)) / 2, gradient


def _noisier(parameters: np.ndarray) -> np.ndarray:
    """Rounding can leave a kernel singular, where the bounds allow most signal and least noise."""
    return np.r_[parameters[:-1], parameters[-1] + np.log(10)]


def _kernel(parameters: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return _exponential(_exponent(parameters, left, right))


def _exponent(parameters: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    weights = np.exp(parameters[:-2])
    exponent = (left * weights) @ right.T
    exponent += (parameters[-2] - left**2 @ weights / 2)[:, None]
    exponent -= right**2 @ weights / 2
    return exponent


def _exponential(exponent: np.ndarray) -> np.ndarray:
    exponentiate(exponent.ravel("K"))
    return exponent


def factorise(parameters: np.ndarray, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lower triangles of the signal kernel, and of the Cholesky factor of it plus noise."""
    scaled = inputs * np.exp(parameters[:-2] / 2)
    exponent = blas.dsyrk(1, scaled.T, trans=True, lower=True)
    offsets = (parameters[-2] - exponent.diagonal()) / 2
    exponent = blas.dsyr2(
        1, offsets, np.ones(len(offsets)), lower=True, a=exponent, overwrite_a=True
    )
    signal = _exponential(exponent)
    noisy = signal.copy(order="F")
    noisy.flat[:: len(noisy) + 1] += np.exp(parameters[-1])
    factor, failed = lapack.dpotrf(noisy, lower=True, overwrite_a=True)
    return factorise(_noisier(parameters), inputs) if failed else (signal, factor)
