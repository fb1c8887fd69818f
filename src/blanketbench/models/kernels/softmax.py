"""Multinomial logistic regression, by Newton steps on one state at a time (as glmnet does).

The cost then grows with the states, and not with their square.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import over_rows, spliced
from blanketbench.models.constants import LOGISTIC_RIDGE
from blanketbench.models.kernels.terms import ROWS_IN_CACHE, quick_exp

SETTLED, MOST_SWEEPS, MOST_HALVINGS = 0.04, 30, 8
LARGEST_LOG_ODDS = 100.0
FURTHEST_ASTRAY = 5.0  # log odds by which one step may make a row wrong
LEAST_CURVATURE = 1e-12  # far smaller numbers are slow to multiply
TILE = 3  # terms a side: nine sums and their six factors just fit the processor's registers


class Softmax(NamedTuple):
    inputs: np.ndarray  # [term, group of rows]; term 0 is the constant
    counts: np.ndarray  # [state, group]
    totals: np.ndarray  # [group]
    slopes: np.ndarray  # [state, term]
    odds: np.ndarray  # [state, group]
    log_odds: np.ndarray  # the same, with no bounds


@over_rows
def fit_softmax(model: Softmax, size: int) -> float:
    """Improve the slopes of the first `size` terms. Returns the penalised log likelihood."""
    states, groups = model.counts.shape
    rest, change = np.empty(groups), np.empty(groups, np.float32)
    misfit, curvature = np.empty(groups, np.float32), np.empty(groups, np.float32)
    hessian, gradient, step = np.empty((size + TILE, size + TILE)), np.empty(size), np.empty(size)
    for _ in range(MOST_SWEEPS):
        progress = 0.0
        for state in range(states if states > 2 else 1):
            _other_odds(model.odds, state, rest)
            counts, odds, slopes = model.counts[state], model.odds[state], model.slopes[state]
            log_odds = model.log_odds[state]
            for group in range(groups):
                chance = odds[group] / (odds[group] + rest[group])
                misfit[group] = counts[group] - model.totals[group] * chance
                curvature[group] = model.totals[group] * chance * (1 - chance) + LEAST_CURVATURE
            _derivatives(model.inputs, misfit, curvature, slopes[:size], gradient, hessian)
            ascent = _solve(hessian, gradient, step)
            progress += ascent / 2
            _combine(model.inputs, step, change)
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
            for group in range(groups):
                log_odds[group] += length * change[group]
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
    total, product, usual = 0.0, 1.0, np.inf
    for weight in model.totals:  # the least is that of one row
        usual = min(usual, weight) if weight else usual
    usual = usual if usual < np.inf else 1.0
    for state in range(states):
        for group in range(groups):
            if model.counts[state, group] == usual:  # one logarithm serves many rows
                product *= model.odds[state, group] / sums[group]
                if product < 1e-200:
                    total, product = total + usual * np.log(product), 1.0
            elif model.counts[state, group] > 0:
                total += model.counts[state, group] * np.log(model.odds[state, group] / sums[group])
        for term in range(1, size):
            total -= LOGISTIC_RIDGE / 2 * model.slopes[state, term] ** 2
    return total + usual * np.log(product)


@over_rows
def _other_odds(odds: np.ndarray, left_out: int, sums: np.ndarray) -> None:
    for group in range(len(sums)):
        sums[group] = 0.0
    for state in range(len(odds)):
        if state != left_out:
            for group in range(len(sums)):
                sums[group] += odds[state, group]


@over_rows
def _combine(inputs: np.ndarray, slopes: np.ndarray, result: np.ndarray) -> None:
    for start in range(0, len(result), ROWS_IN_CACHE):
        part = result[start : start + ROWS_IN_CACHE]
        for group in range(len(part)):
            part[group] = slopes[0]
        for term in range(1, len(slopes)):
            slope, values = np.float32(slopes[term]), inputs[term, start:]
            for group in range(len(part)):
                part[group] += slope * values[group]


@over_rows
def _derivatives(
    inputs: np.ndarray,
    misfit: np.ndarray,
    curvature: np.ndarray,
    slopes: np.ndarray,
    gradient: np.ndarray,
    hessian: np.ndarray,
) -> None:
    """`hessian` has room for a last tile that sticks out."""
    size = len(slopes)
    for term in range(len(hessian)):
        for other in range(len(hessian)):
            hessian[term, other] = 0.0
    for term in range(size):
        gradient[term] = -LOGISTIC_RIDGE * slopes[term] if term else 0.0
    for start in range(0, len(misfit), ROWS_IN_CACHE):
        residuals, weights = misfit[start:], curvature[start : start + ROWS_IN_CACHE]
        for term in range(size):
            total, values = np.float32(0), inputs[term, start:]
            for group in range(len(weights)):
                total += residuals[group] * values[group]
            gradient[term] += total
        for term in range(0, size, TILE):
            for other in range(0, term + 1, TILE):
                left, right = _tile(inputs, term, size, start), _tile(inputs, other, size, start)
                sums = _weighted_products(left, right, weights)
                for cell in range(TILE * TILE):
                    hessian[term + cell // TILE, other + cell % TILE] += sums[cell]
    for term in range(size):
        ridge = LOGISTIC_RIDGE if term else 0.0
        hessian[term, term] = hessian[term, term] * (1 + 1e-5) + ridge + 1e-6


@spliced
def _tile(inputs: np.ndarray, first: int, size: int, start: int) -> tuple[np.ndarray, ...]:
    second, third = min(first + 1, size - 1), min(first + 2, size - 1)
    return inputs[first, start:], inputs[second, start:], inputs[third, start:]


@spliced
def _weighted_products(
    left: tuple[np.ndarray, ...], right: tuple[np.ndarray, ...], weights: np.ndarray
) -> tuple[np.float32, ...]:
    ax = ay = az = bx = by = bz = cx = cy = cz = np.float32(0)
    for group in range(len(weights)):
        weight = weights[group]
        a, b, c = weight * left[0][group], weight * left[1][group], weight * left[2][group]
        x, y, z = right[0][group], right[1][group], right[2][group]
        ax, ay, az = ax + a * x, ay + a * y, az + a * z
        bx, by, bz = bx + b * x, by + b * y, bz + b * z
        cx, cy, cz = cx + c * x, cy + c * y, cz + c * z
    return ax, ay, az, bx, by, bz, cx, cy, cz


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
