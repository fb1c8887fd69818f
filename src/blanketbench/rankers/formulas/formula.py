"""A formula is an array of nodes, each function before its arguments. Here it is evaluated."""

import numpy as np

from blanketbench.core.compiled import called, entry_point, inlined, over_rows
from blanketbench.rankers.formulas.functions import cos, exp, log, sin, tanh

# `size` counts a node and all below it. A leaf is its weight, or that times its variable.
NODE = np.dtype([("symbol", "i4"), ("size", "i4"), ("variable", "i4"), ("weight", "f4")])
ADD, SUBTRACT, MULTIPLY, DIVIDE, EXP, LOG, SIN, COS, TANH, CONSTANT, VARIABLE = range(11)
FIRST_UNARY, FIRST_LEAF = EXP, CONSTANT
ROUNDING = 1e-10  # a smaller variance, as a share of the mean square, is rounding error


def new_stack(length: int, rows: int) -> np.ndarray:
    return np.empty((length // 2 + 1, rows), np.float32)


@entry_point
def values_of(formula: np.ndarray, inputs: np.ndarray, stack: np.ndarray) -> None:
    evaluate(formula, inputs, stack)


@called
def evaluate(formula: np.ndarray, inputs: np.ndarray, stack: np.ndarray) -> None:
    """Leave the formula's values on `inputs[variable, row]` in `stack[0]`."""
    top = -1
    for place in range(formula[0].size - 1, -1, -1):
        node = formula[place]
        if node.symbol >= FIRST_LEAF:
            top += 1
            _fill(node, inputs[node.variable], stack[top])
        elif node.symbol >= FIRST_UNARY:
            _apply(node.symbol, stack[top])
        else:
            top -= 1
            _combine(node.symbol, stack[top + 1], stack[top])


@inlined
def _fill(leaf: np.record, column: np.ndarray, values: np.ndarray) -> None:
    weight, is_constant = leaf.weight, leaf.symbol == CONSTANT
    for row in range(len(values)):
        values[row] = weight if is_constant else weight * column[row]


@inlined
def _apply(symbol: int, values: np.ndarray) -> None:
    if symbol == EXP:
        for row in range(len(values)):
            values[row] = exp(values[row])
    elif symbol == LOG:
        for row in range(len(values)):
            values[row] = log(values[row])
    elif symbol == SIN:
        for row in range(len(values)):
            values[row] = sin(values[row])
    elif symbol == COS:
        for row in range(len(values)):
            values[row] = cos(values[row])
    else:
        for row in range(len(values)):
            values[row] = tanh(values[row])


@inlined
def _combine(symbol: int, left: np.ndarray, right: np.ndarray) -> None:
    """The result replaces `right`."""
    if symbol == ADD:
        for row in range(len(right)):
            right[row] = left[row] + right[row]
    elif symbol == SUBTRACT:
        for row in range(len(right)):
            right[row] = left[row] - right[row]
    elif symbol == MULTIPLY:
        for row in range(len(right)):
            right[row] = left[row] * right[row]
    else:
        for row in range(len(right)):
            right[row] = left[row] / right[row]


@over_rows
def squared_correlation(values: np.ndarray, target: np.ndarray) -> np.float32:
    """With a standardised target; 0 for values that are constant or not finite.

    Processors add in different orders. Summing in double precision and rounding hides that.
    """
    total = squares = products = 0.0
    for row in range(len(target)):
        value = np.float64(values[row]) - values[0]
        total += value
        squares += value * value
        products += value * target[row]
    spread = squares - total * total / len(target)
    varies = spread > ROUNDING * len(target) * np.float64(values[0]) ** 2
    return np.float32(products * products / (spread * len(target)) if varies else 0)
