"""A Gaussian process's draw, by steps that round alike on every processor.

BLAS and numpy's `exp` choose their code by the processor. A kernel is nearly singular, which
magnifies their last bits, and a forest or a genetic search then takes another path.
"""

import math

import numpy as np

from blanketbench.core.compiled import entry_point

EXP_SERIES = [1 / math.factorial(power) for power in range(13, -1, -1)]  # exact to the last bit


def exp(values: np.ndarray) -> np.ndarray:
    doublings = np.rint(values / math.log(2))
    rest, total = values - doublings * math.log(2), np.zeros(values.shape)
    for coefficient in EXP_SERIES:
        total *= rest
        total += coefficient
    return np.ldexp(total, doublings.astype(np.int32))


def correlated(covariance: np.ndarray, innovations: np.ndarray) -> np.ndarray:
    """The lower Cholesky factor times `innovations`."""
    factor = np.triu(covariance)  # transposed
    _factorise(factor, np.empty(len(factor)))
    # NumPy adds a single column in pairs, and the reference results depend on this last bit.
    left = covariance[-1, -1] - (factor[:-1, -1] ** 2).sum()
    factor[-1, -1] = left / np.sqrt(left)
    return (factor * innovations[:, None]).sum(axis=0)


@entry_point
def _factorise(upper: np.ndarray, sums: np.ndarray) -> None:
    """Compiled with no leave to reorder a sum, or to fuse it with a product."""
    for row in range(len(upper)):
        own = upper[row, row:]
        for column in range(len(own)):
            sums[column] = 0.0
        for earlier in range(row):
            above = upper[earlier, row:]
            link = above[0]
            for column in range(len(own)):
                sums[column] += above[column] * link
        root = np.sqrt(own[0] - sums[0])
        for column in range(len(own)):
            own[column] = (own[column] - sums[column]) / root
