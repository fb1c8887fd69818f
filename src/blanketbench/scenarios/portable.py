"""A Gaussian process's draw, by steps that round alike on every processor.

BLAS and numpy's `exp` choose their code by the processor. A kernel is nearly singular, which
magnifies their last bits, and a forest or a genetic search then takes another path.
"""

import math

import numpy as np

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
    factor = np.zeros(covariance.shape)  # transposed
    for row in range(len(factor)):
        left = covariance[row, row:] - (factor[:row, row:] * factor[:row, row, None]).sum(axis=0)
        factor[row, row:] = left / np.sqrt(left[0])
    return (factor * innovations[:, None]).sum(axis=0)
