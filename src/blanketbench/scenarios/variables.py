"""Draw one variable from its parents, on any scale.

Children see a parent standardised, so variances do not grow along the graph.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from blanketbench.core.centring import standardise
from blanketbench.core.table import Scale
from blanketbench.scenarios.mechanisms import piecewise

WEIGHTS = 0.25, 1.0  # of a parent, in standard deviations of its child's noise
LOG_ODDS = 1.7  # what one such deviation is worth on the logistic scale
RATING_LEVELS, FOURIER_WAVES = 5, 200
NOISES = {
    "gaussian": lambda rng, rows: rng.standard_normal(rows),
    "uniform": lambda rng, rows: rng.uniform(-1, 1, rows) * np.sqrt(3),
    "laplace": lambda rng, rows: rng.laplace(size=rows) / np.sqrt(2),
    "exponential": lambda rng, rows: rng.exponential(size=rows) - 1,
    "gumbel": lambda rng, rows: (rng.gumbel(size=rows) - np.euler_gamma) * np.sqrt(6) / np.pi,
}


class Variable(NamedTuple):
    scale: Scale
    values: np.ndarray

    def as_input(self, rng: np.random.Generator) -> np.ndarray:
        """What one child responds to. A category's levels act differently on each child."""
        if self.scale == Scale.NOMINAL:
            levels = self.values.astype(int)
            return standardise(rng.standard_normal(levels.max() + 1)[levels])
        return standardise(np.log1p(self.values) if self.scale == Scale.COUNT else self.values)


def draw_variable(
    scale: Scale,
    parents: list[Variable],
    mechanism: str,
    noise: str,
    rows: int,
    rng: np.random.Generator,
    background: np.ndarray | float = 0.0,
    uneven: float = 0.0,
) -> Variable:
    """`background` is what causes that are not in the graph add to the parents' signal."""

    def signal() -> np.ndarray:
        if not parents:
            return np.zeros(rows) + background
        inputs = np.column_stack([parent.as_input(rng) for parent in parents])
        return _SIGNALS.get(mechanism, _weighted_sum)(inputs, rng) + background

    values: np.ndarray
    if scale == Scale.NOMINAL:
        appeal = [rng.normal(0, 0.4) + signal() for _ in range(rng.integers(3, 6))]
        values = np.argmax(appeal + rng.gumbel(size=np.shape(appeal)), axis=0)
    elif scale == Scale.BINARY:
        values = rng.random(rows) < expit(rng.normal(0, 0.7) + LOG_ODDS * signal())
    elif scale == Scale.COUNT:
        values = rng.poisson(np.exp(rng.uniform(0.3, 2) + np.clip(signal() / 2, -4, 4)))
    else:
        mean = signal()
        values = standardise(mean + np.exp(uneven * standardise(mean)) * NOISES[noise](rng, rows))
    if scale == Scale.ORDINAL:
        shares = rng.dirichlet(np.full(RATING_LEVELS, 6))
        values = 1 + np.searchsorted(ndtri(shares.cumsum()[:-1]), values)
    return Variable(scale, values.astype(float))


def signed_weights(count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.choice([-1, 1], count) * rng.uniform(*WEIGHTS, count)


def _weighted_sum(inputs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return inputs @ signed_weights(inputs.shape[1], rng)


def _gaussian_process(inputs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """By random Fourier features, since an exact draw is cubic in the rows."""
    lengths = rng.uniform(0.8, 1.6, (inputs.shape[1], 1))
    frequencies = rng.standard_normal((inputs.shape[1], FOURIER_WAVES)) / lengths
    waves = np.cos(inputs @ frequencies + rng.uniform(0, 2 * np.pi, FOURIER_WAVES))
    return rng.uniform(1, 2) * standardise(waves @ rng.standard_normal(FOURIER_WAVES))


def _piecewise(inputs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.uniform(1, 2) * standardise(piecewise(inputs, rng)[0])


_SIGNALS = {"gp": _gaussian_process, "piecewise": _piecewise}
