"""A family's regression terms, and the choice among its optional curves and interactions."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import over_rows, spliced
from blanketbench.models.constants import COST_OF_ORDER, COST_OF_OUTPUT, CURVE_COST, LEAK

MOST_EXTRAS = 16
ROWS_IN_CACHE = 512  # so many rows of a usual family's terms stay in the fastest cache
FIRST_CURVES, PAIRED_TERMS, MOST_PAIRED_PARENTS = 4, 3, 8
PROMISING = 0.6  # of its cost, a term's score test must reach so much before it is fitted


class Design(NamedTuple):
    """Complete rows. Column c has the terms from `first[c]` up to `first[c + 1]`."""

    terms: np.ndarray  # [term, row]
    first: np.ndarray
    straight: np.ndarray  # how many of a column's terms are not optional
    codes: np.ndarray  # [column, row]
    states: np.ndarray  # 0 for a column with too many values for a table
    has_density: np.ndarray
    curve_penalty: float  # nats, paid once by a family that is not plainly additive and straight
    product_cost: float  # of an interaction term


class Extras(NamedTuple):
    """Optional terms, each the product of two of a family's terms. Term 0 is the constant."""

    left: np.ndarray
    right: np.ndarray
    cost: np.ndarray  # infinite once it has been tried
    is_basic: np.ndarray  # the others are tried only after one of these is taken


@over_rows
def family_terms(design: Design, parents: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, int]:
    """The constant and the straight terms, how many those are, and after them the curves."""
    fixed, total = 1, 1
    for parent in parents:
        fixed += design.straight[parent]
        total += design.first[parent + 1] - design.first[parent]
    terms = np.empty((total, len(rows)), np.float32)
    for row in range(len(rows)):
        terms[0, row] = 1
    next_straight, next_curve = 1, fixed
    for parent in parents:
        for term in range(design.first[parent], design.first[parent + 1]):
            if term < design.first[parent] + design.straight[parent]:
                place, next_straight = next_straight, next_straight + 1
            else:
                place, next_curve = next_curve, next_curve + 1
            if len(rows) == design.terms.shape[1]:
                for row in range(len(rows)):
                    terms[place, row] = design.terms[term, row]
            else:
                for row in range(len(rows)):
                    terms[place, row] = design.terms[term, rows[row]]
    return terms, fixed


@over_rows
def list_extras(design: Design, parents: np.ndarray, fixed: int, outputs: int) -> Extras:
    paired = min(len(parents), MOST_PAIRED_PARENTS)
    room = paired * paired * PAIRED_TERMS**2 // 2
    for parent in parents:
        room += design.first[parent + 1] - design.first[parent]
    left, right = np.zeros(room, np.int64), np.zeros(room, np.int64)
    cost, is_basic = np.full(room, np.inf), np.zeros(room, np.bool_)
    leading = np.zeros((len(parents), PAIRED_TERMS), np.int64)  # each parent's first terms
    more_outputs = (outputs - 1) * COST_OF_OUTPUT
    count, next_straight, next_curve = 0, 1, fixed
    for place, parent in enumerate(parents):
        for order in range(design.first[parent + 1] - design.first[parent]):
            if order < design.straight[parent]:
                term, next_straight = next_straight, next_straight + 1
            else:
                term, next_curve = next_curve, next_curve + 1
                left[count], is_basic[count] = term, order <= FIRST_CURVES
                cost[count] = CURVE_COST + COST_OF_ORDER * order + more_outputs
                count += 1
            if order < PAIRED_TERMS:
                leading[place, order] = term
    for one in range(paired if len(parents) == paired else 0):
        for other in range(one):
            for a in leading[one]:
                for b in leading[other]:
                    if a and b:
                        left[count], right[count], is_basic[count] = a, b, max(a, b) < fixed
                        cost[count] = design.product_cost + more_outputs + np.log(paired - 1)
                        count += 1
    return Extras(left[:count], right[:count], cost[:count], is_basic[:count])


@over_rows
def most_promising(
    terms: np.ndarray, extras: Extras, residuals: np.ndarray, squares: np.ndarray, basic_only: bool
) -> int:
    """By a score test that unequal variances do not fool; -1 if no term is worth fitting."""
    outputs, count = len(residuals), len(extras.cost)
    slopes, spreads = np.zeros((count, outputs)), np.zeros((count, outputs))
    for start in range(0, terms.shape[1], ROWS_IN_CACHE):
        for extra in range(count):
            if extras.cost[extra] < np.inf and (extras.is_basic[extra] or not basic_only):
                left = terms[extras.left[extra], start : start + ROWS_IN_CACHE]
                right = terms[extras.right[extra], start:]
                for output in range(outputs):
                    sums = _score_sums(
                        left, right, residuals[output, start:], squares[output, start:]
                    )
                    slopes[extra, output] += sums[0]
                    spreads[extra, output] += sums[1]
    best, best_merit = -1, 0.0
    for extra in range(count):
        gain = 0.0
        for output in range(outputs):
            gain += slopes[extra, output] ** 2 / (2 * (spreads[extra, output] + 1e-12))
        merit = gain * max(outputs - 1, 1) / outputs - PROMISING * extras.cost[extra]
        if merit > best_merit:
            best, best_merit = extra, merit
    return best


@spliced
def _score_sums(
    left: np.ndarray, right: np.ndarray, residuals: np.ndarray, squares: np.ndarray
) -> tuple[np.float32, np.float32]:
    slope = spread = np.float32(0)
    for row in range(len(left)):
        value = left[row] * right[row]
        slope += value * residuals[row]
        spread += value * value * squares[row]
    return slope, spread


@over_rows
def net_profit(design: Design, profit: float, parents: int) -> float:
    """What optional terms add to the evidence, from their gains less their costs.

    A few terms never fit a curve exactly, and a false parent can mend what is left. So the more a
    family is curved, the more each parent must earn.
    """
    return profit - design.curve_penalty - LEAK * np.sqrt(max(profit, 0.0)) * (parents - 1)


@over_rows
def quick_exp(x: float) -> float:
    """A loop over this is vectorised, and one over `exp` is not. It is rough for sizes past 30."""
    y = x / 256
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120)))))
    for _ in range(8):
        y *= y
    return y


@spliced
def subtract(target: np.ndarray, part: np.ndarray, amount: float) -> None:
    for cell in range(len(target)):
        target[cell] -= amount * part[cell]
