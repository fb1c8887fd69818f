"""A numeric child: least squares, with the curves and interactions that earn their cost."""

import numpy as np

from blanketbench.core.compiled import entry_point_over_rows, over_rows
from blanketbench.models.constants import SHAPE_COST
from blanketbench.models.kernels.terms import (
    MOST_EXTRAS,
    Design,
    family_terms,
    list_extras,
    most_promising,
    net_profit,
    quick_exp,
    subtract,
)

LEAST_VARIANCE = 1e-8  # of the child's own, so that an exact copy has a finite evidence
MOST_MISSES = 2
# Hyvärinen's (1998) weights, for skew and for tails, in an approximation of negentropy.
SKEW_WEIGHT, TAIL_WEIGHT = 36 / (8 * 3**0.5 - 9), 24 / (16 * 3**0.5 - 27)


@entry_point_over_rows
def fit_number(
    design: Design, child: int, parents: np.ndarray, weights: np.ndarray, residual: np.ndarray
) -> tuple[float, float]:
    """The log likelihood less the costs of optional terms, and the noise's variance.

    `residual` is filled for every row, those of no weight too.
    """
    rows, total = len(weights), weights.sum()
    terms, fixed = family_terms(design, parents, np.arange(rows))
    basis = np.empty((fixed + MOST_EXTRAS, rows))
    for row in range(rows):
        residual[row] = design.terms[design.first[child], row]
    size = constant = np.int64(0)  # for a literal, the steps below would be compiled again
    for term in range(fixed):
        if _orthonormalise(terms, term, constant, basis, size, weights):
            subtract(residual, basis[size], _inner(residual, basis[size], weights))
            size += 1
    unexplained = _inner(residual, residual, weights) + LEAST_VARIANCE * total
    straight_fit, straight_size, straight_residual = unexplained, size, residual.copy()

    extras, profit, misses = list_extras(design, parents, fixed, 1), 0.0, 0
    scores, squares = np.empty((1, rows), np.float32), np.empty((1, rows), np.float32)
    while misses < MOST_MISSES and size < min(len(basis), total / 3):
        for row in range(rows):
            scores[0, row] = weights[row] * residual[row]
            squares[0, row] = weights[row] * residual[row] ** 2
        extra = most_promising(terms, extras, scores, squares, size == straight_size)
        if extra < 0:
            break
        cost, extras.cost[extra] = extras.cost[extra], np.inf
        misses += 1
        if _orthonormalise(terms, extras.left[extra], extras.right[extra], basis, size, weights):
            slope = _inner(residual, basis[size], weights)
            gain = -(total - size) / 2 * np.log1p(-(slope**2) / unexplained)
            if gain > cost:
                subtract(residual, basis[size], slope)
                unexplained -= slope**2
                profit, size, misses = profit + gain - cost, size + 1, 0
    profit = net_profit(design, profit, len(parents))
    if profit < 0:
        unexplained, size, profit = straight_fit, straight_size, 0.0
        for row in range(rows):
            residual[row] = straight_residual[row]

    # Each term explains a little by chance, and more of what is left when the rows are few.
    chance = (straight_size - 1) ** 2 / (4 * max(total - straight_size, 1.0))
    fit = -total / 2 * np.log(straight_fit / total) - chance + profit
    if design.has_density[child]:
        negentropy = _negentropy(residual, weights, total, unexplained / total)
        fit += max(0.0, total * negentropy - SHAPE_COST)
    return fit, unexplained / max(total - size, 1.0)


@over_rows
def _orthonormalise(
    terms: np.ndarray, left: int, right: int, basis: np.ndarray, size: int, weights: np.ndarray
) -> bool:
    """Make `basis[size]` of a product of two terms, unless the basis already spans it."""
    new = basis[size]
    for row in range(len(new)):
        new[row] = terms[left, row] * terms[right, row]
    before = _inner(new, new, weights)
    for earlier in range(size):
        subtract(new, basis[earlier], _inner(new, basis[earlier], weights))
    after = _inner(new, new, weights)
    if after <= 1e-10 * before:
        return False
    shrink = 1 / np.sqrt(after)
    for row in range(len(new)):
        new[row] *= shrink
    return True


@over_rows
def _negentropy(residual: np.ndarray, weights: np.ndarray, total: float, variance: float) -> float:
    """What noise that is not normal gains by being modelled as it is.

    Without it, curves would favour the wrong direction: only an effect's fit to its cause is
    straight when the noise is skewed.
    """
    skew, tails, shrink = 0.0, 0.0, 1 / np.sqrt(variance)
    for row in range(len(weights)):
        standard = residual[row] * shrink
        bell = weights[row] * quick_exp(-min(standard * standard / 2, 30.0))
        skew += standard * bell
        tails += bell
    return SKEW_WEIGHT * (skew / total) ** 2 + TAIL_WEIGHT * (tails / total - 0.5**0.5) ** 2


@over_rows
def _inner(one: np.ndarray, other: np.ndarray, weights: np.ndarray) -> float:
    total = 0.0
    for row in range(len(weights)):
        total += one[row] * other[row] * weights[row]
    return total
