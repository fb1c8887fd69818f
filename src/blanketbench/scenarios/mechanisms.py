"""Random functions of a few inputs, with each input's true relevance."""

from collections.abc import Callable

import numpy as np

from blanketbench.core.centring import standardise
from blanketbench.scenarios import portable

PORTABLE_ROWS = 300  # the paper has 250; with many more, a draw without BLAS takes too long
Mechanism = Callable[[np.ndarray, np.random.Generator], tuple[np.ndarray, np.ndarray]]


def linear(inputs: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    weights = rng.standard_normal(inputs.shape[1]) / inputs.std(axis=0)
    return (inputs * weights).sum(axis=1), weights**2 * np.mean(inputs**2, axis=0)


def gaussian_process(
    inputs: np.ndarray, rng: np.random.Generator, weighed: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Relevance is the change in the draw when the kernel is rebuilt without the input."""
    rows, count = inputs.shape
    lengths = rng.uniform(0.5, 2.5, (count, 1, 1))
    distances = (inputs.T[:, :, None] - inputs.T[:, None, :]) ** 2 / lengths
    innovations = rng.standard_normal((rows,))

    def draw(used: np.ndarray) -> np.ndarray:
        exponent, jitter = -used.sum(axis=0), 1e-7 * np.eye(rows)
        if rows <= PORTABLE_ROWS:
            return portable.correlated(portable.exp(exponent) + jitter, innovations)
        return np.linalg.cholesky(np.exp(exponent) + jitter) @ innovations

    values = draw(distances)
    if not weighed:  # the relevances cost a draw each
        return values, np.ones(count)
    without = [draw(np.delete(distances, index, axis=0)) for index in range(count)]
    return values, np.mean((values - np.array(without)) ** 2, axis=1)


def piecewise(inputs: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Steps, folds, hinges and sawteeth, and one product: nothing that a smooth kernel expects.

    Relevance is the mean squared change when the input's term is set to its mean.
    """
    shapes = (np.sign, np.abs, lambda x: np.maximum(x, 0), lambda x: np.mod(x, 2))
    count = inputs.shape[1]
    shifted = standardise(inputs)
    shifted -= [np.quantile(column, rng.uniform(0.25, 0.75)) for column in shifted.T]
    picks = rng.integers(len(shapes), size=count).tolist()
    terms = np.column_stack([shapes[pick](x) for pick, x in zip(picks, shifted.T, strict=True)])  # type: ignore[call-overload]
    terms = standardise(terms)
    weights = rng.choice([-1, 1], count) * rng.uniform(0.5, 1.5, count)

    def combine(terms: np.ndarray) -> np.ndarray:
        return (terms * weights).sum(axis=1) + (terms[:, 0] * terms[:, 1] / 2 if count > 1 else 0)

    values = combine(terms)
    without = [combine(terms * (np.arange(count) != index)) for index in range(count)]
    return values, np.mean((values - np.array(without)) ** 2, axis=1)


MECHANISMS: dict[str, Mechanism] = {
    "linear": linear,
    "gp": gaussian_process,
    "piecewise": piecewise,
}


def add_noise(values: np.ndarray, ratio: float, rng: np.random.Generator) -> np.ndarray:
    """Standardise, then add noise that makes up `ratio` of the total variance."""
    return standardise(values) + np.sqrt(ratio / (1 - ratio)) * rng.standard_normal(len(values))
