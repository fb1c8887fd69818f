"""Multinomial logistic regression, by Newton steps on one state at a time (as glmnet does).

The cost then grows with the states, and not with their square.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import over_rows
from blanketbench.models.constants import LOGISTIC_RIDGE
from blanketbench.models.kernels.terms import quick_exp

SETTLED, MOST_SWEEPS, MOST_HALVINGS = 0.04, 30, 8
LARGEST_LOG_ODDS = 100.0
FURTHEST_ASTRAY = 5.0  # log odds by which one step may make a row wrong
LEAST_CURVATURE = 1e-12  # far smaller numbers are slow to multiply


class Softmax(NamedTuple):
    inputs: np.ndarray  # [term, group of rows]; term 0 is the constant
    counts: np.ndarray  # [state, group]
    totals: np.ndarray  # [group]
    slopes: np.ndarray  # [state, term]
    odds: np.ndarray  # [state, group]


@over_rows
def fit_softmax(model: Softmax, size: int) -> float:
    """Improve the slopes of the first `size` terms. Returns the penalised log likelihood."""
    states, groups = model.counts.shape
    rest, misfit, curvature = np.empty(groups), np.empty(groups), np.empty(groups, np.float32)
    change, log_odds = np.empty(groups), np.empty(groups)
    hessian, gradient, step = np.empty((size, size)), np.empty(size), np.empty(size)
    for _ in range(MOST_SWEEPS):
        progress = 0.0
        for state in range(states if states > 2 else 1):
            _other_odds(model.odds, state, rest)
            counts, odds, slopes = model.counts[state], model.odds[state], model.slopes[state]
            for group in range(groups):
                chance = odds[group] / (odds[group] + rest[group])
                misfit[group] = counts[group] - model.totals[group] * chance
                curvature[group] = model.totals[group] * chance * (1 - chance) + LEAST_CURVATURE
            _derivatives(model.inputs, misfit, curvature, slopes, gradient, hessian)
            ascent = _solve(hessian, gradient, step)
            progress += ascent / 2
            _combine(model.inputs, step, size, change)
            _combine(model.inputs, slopes, size, log_odds)
            length = 2 * _safe_length(model, state, rest, change)
            for _ in range(MOST_HALVINGS):  # a rare state's step can overshoot
                length /= 2
                slope = 0.0
                for group in range(groups):
                    moved = log_odds[group] + length * change[group]
                    moved_odds = quick_exp(min(max(moved, -LARGEST_LOG_ODDS), LARGEST_LOG_ODDS))
                    expected = model.totals[group] * moved_odds / (moved_odds + rest[group])
                    slope += (counts[group] - expected) * change[group]
                    odds[group] = moved_odds
                if slope > -0.6 * ascent:
                    break
            for term in range(size):
                slopes[term] += length * step[term]
        if progress < (SETTLED if states > 2 else 8 * SETTLED):  # two states converge quadratically
            break
    return _log_likelihood(model, size, rest)


@over_rows
def _safe_length(model: Softmax, state: int, rest: np.ndarray, change: np.ndarray) -> float:
    """Where parents nearly decide a state, the likelihood is flat and a whole step can diverge."""
    length, counts = 1.0, model.counts[state]
    for group in range(len(change)):
        if abs(change[group]) > FURTHEST_ASTRAY:
            opposed = model.totals[group] - counts[group] if change[group] > 0 else counts[group]
            if opposed > 0:
                to_even = np.log(rest[group] / model.odds[state, group]) * np.sign(change[group])
                length = min(length, (FURTHEST_ASTRAY + max(to_even, 0.0)) / abs(change[group]))
    return length


@over_rows
def _log_likelihood(model: Softmax, size: int, sums: np.ndarray) -> float:
    states, groups = model.counts.shape
    _other_odds(model.odds, -1, sums)
    total, product = 0.0, 1.0
    for state in range(states):
        for group in range(groups):
            if model.counts[state, group] == 1:  # one logarithm serves many rows
                product *= model.odds[state, group] / sums[group]
                if product < 1e-200:
                    total, product = total + np.log(product), 1.0
            elif model.counts[state, group] > 0:
                total += model.counts[state, group] * np.log(model.odds[state, group] / sums[group])
        for term in range(1, size):
            total -= LOGISTIC_RIDGE / 2 * model.slopes[state, term] ** 2
    return total + np.log(product)


@over_rows
def _other_odds(odds: np.ndarray, left_out: int, sums: np.ndarray) -> None:
    for group in range(len(sums)):
        sums[group] = 0.0
    for state in range(len(odds)):
        if state != left_out:
            for group in range(len(sums)):
                sums[group] += odds[state, group]


@over_rows
def _combine(inputs: np.ndarray, slopes: np.ndarray, size: int, result: np.ndarray) -> None:
    for group in range(len(result)):
        result[group] = slopes[0]
    for term in range(1, size):
        slope = slopes[term]
        for group in range(len(result)):
            result[group] += slope * inputs[term, group]


@over_rows
def _derivatives(
    inputs: np.ndarray,
    misfit: np.ndarray,
    curvature: np.ndarray,
    slopes: np.ndarray,
    gradient: np.ndarray,
    hessian: np.ndarray,
) -> None:
    for term in range(len(gradient)):
        total = 0.0
        for group in range(len(misfit)):
            total += misfit[group] * inputs[term, group]
        ridge = LOGISTIC_RIDGE if term else 0.0
        gradient[term] = total - ridge * slopes[term]
        for other in range(0, term + 1, 4):  # four at a time, since loading is the slow part
            a, b, c, d = other, min(other + 1, term), min(other + 2, term), min(other + 3, term)
            of_a = of_b = of_c = of_d = np.float32(0)
            for group in range(len(misfit)):
                weighted = curvature[group] * inputs[term, group]
                of_a += weighted * inputs[a, group]
                of_b += weighted * inputs[b, group]
                of_c += weighted * inputs[c, group]
                of_d += weighted * inputs[d, group]
            hessian[term, a], hessian[term, b], hessian[term, c], hessian[term, d] = (
                of_a,
                of_b,
                of_c,
                of_d,
            )
        hessian[term, term] = hessian[term, term] * (1 + 1e-5) + ridge + 1e-6


@over_rows
def _solve(matrix: np.ndarray, target: np.ndarray, solution: np.ndarray) -> float:
    """By Cholesky's method, on the lower triangle. Returns target · solution."""
    size, product = len(target), 0.0
    for row in range(size):
        for column in range(row + 1):
            value = matrix[row, column]
            for inner in range(column):
                value -= matrix[row, inner] * matrix[column, inner]
            is_pivot = column == row
            matrix[row, column] = (
                np.sqrt(max(value, 1e-9)) if is_pivot else value / matrix[column, column]
            )
        value = target[row]
        for inner in range(row):
            value -= matrix[row, inner] * solution[inner]
        solution[row] = value / matrix[row, row]
        product += solution[row] ** 2
    for row in range(size - 1, -1, -1):
        for inner in range(row + 1, size):
            solution[row] -= matrix[inner, row] * solution[inner]
        solution[row] /= matrix[row, row]
    return product
