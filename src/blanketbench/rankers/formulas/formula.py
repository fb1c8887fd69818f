"""A formula is an array of nodes, each function before its arguments. Here it is evaluated.

Relatives share most of their branches, so the values of the latest ones are kept, under a hash.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import entry_point, inlined, over_rows, spliced
from blanketbench.core.reference import borrowed
from blanketbench.rankers.formulas.functions import cos, exp, log, sin, tanh

# `size` counts a node and all below it. A leaf is its weight, or that times its variable.
NODE = np.dtype([("symbol", "i4"), ("size", "i4"), ("variable", "i4"), ("weight", "f4")])
ADD, SUBTRACT, MULTIPLY, DIVIDE, EXP, LOG, SIN, COS, TANH, CONSTANT, VARIABLE = range(11)
FIRST_UNARY, FIRST_LEAF = EXP, CONSTANT
ROUNDING = 1e-10  # a smaller variance, as a share of the mean square, is rounding error
ROWS_AT_ONCE = 32  # by the vector units; a remainder would take longer than all the rest
KEPT_VALUES = 2**19  # with more, fetching a branch from memory costs what it saves
BASE, MIXER = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D  # odd, and without a pattern
STEP = np.dtype([(name, "i8") for name in ("suffix", "power", "key", "serial", "due")])
ENTRY = np.dtype([("key", "i8"), ("serial", "i8")])


class Branches(NamedTuple):
    """Branch number n is on shelf n modulo the shelves, until a later one takes its place."""

    inputs: np.ndarray  # [variable, row], padded with copies of the first row
    values: np.ndarray  # [shelf, row]
    fitness: np.ndarray  # [shelf], NaN until it is needed
    entries: np.ndarray  # by the hash's high bits
    steps: np.ndarray  # [node of the formula at hand]
    next_serial: np.ndarray


def no_branches(inputs: np.ndarray, length: int, kept_values: int = KEPT_VALUES) -> Branches:
    """For formulas of at most `length` nodes, on `inputs[row, variable]`."""
    padded = np.vstack([inputs, np.repeat(inputs[:1], -len(inputs) % ROWS_AT_ONCE, axis=0)])
    shelves = 2 ** max(length, kept_values // len(padded) // 2).bit_length()
    steps = np.zeros(length + 1, STEP)
    steps["power"] = np.cumprod([1, *[BASE] * length])
    return Branches(
        inputs=np.ascontiguousarray(padded.T, np.float32),
        values=np.empty((shelves, len(padded)), np.float32),
        fitness=np.empty(shelves),
        entries=np.zeros(4 * shelves, ENTRY),
        steps=steps,
        next_serial=np.array([shelves]),  # so that the blank entries are out of date
    )


def values_of(formula: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    branches = no_branches(inputs, len(formula), kept_values=0)
    return branches.values[evaluate(formula, branches), : len(inputs)]


@entry_point
def evaluate(formula: np.ndarray, branches: Branches) -> int:
    """Returns the shelf that has the formula's values."""
    formula, branches = borrowed((formula, branches))
    steps, last_shelf = branches.steps, len(branches.values) - 1
    _look_up(formula, branches)
    oldest = (
        branches.next_serial[0] + formula[0].size - last_shelf
    )  # that outlasts this formula's own
    place = missing = 0
    while place < formula[0].size:
        is_kept, steps[missing].due = steps[place].serial >= oldest, place
        missing += 1 - is_kept
        place += 1 + (formula[place].size - 1) * is_kept
    for turn in range(missing - 1, -1, -1):
        step = steps[steps[turn].due]
        entry = _entry_of(step.key, branches)
        entry.key, entry.serial, step.serial = (
            step.key,
            branches.next_serial[0],
            branches.next_serial[0],
        )
        branches.next_serial[0] += 1
        branches.fitness[step.serial & last_shelf] = np.nan
        _compute(formula, steps[turn].due, branches)
    return steps[0].serial & last_shelf


@inlined
def _look_up(formula: np.ndarray, branches: Branches) -> None:
    """Each node's key, and its number or 0. A branch's hash follows from two suffixes' hashes."""
    steps = branches.steps
    suffix = steps[formula[0].size].suffix = 0
    for place in range(formula[0].size - 1, -1, -1):
        node, step = formula[np.uint64(place)], steps[np.uint64(place)]
        weight = np.int64(np.float32(node.weight).view(np.int32)) * (node.symbol >= FIRST_LEAF)
        variable = node.variable * (node.symbol == VARIABLE)
        mixed = ((weight << 32) + (variable << 4) + node.symbol + 1) * MIXER
        suffix = step.suffix = suffix * BASE + (mixed ^ (mixed >> 32))
        step.key = suffix - steps[node.size].power * steps[place + node.size].suffix
        entry = _entry_of(step.key, branches)
        step.serial = entry.serial * (entry.key == step.key)


@inlined
def _entry_of(key: int, branches: Branches) -> np.record:
    return branches.entries[np.uint64((key >> 32) & (len(branches.entries) - 1))]


@spliced
def _values_at(place: int, branches: Branches) -> np.ndarray:
    return branches.values[np.uint64(branches.steps[place].serial & (len(branches.values) - 1))]


@inlined
def _compute(formula: np.ndarray, place: int, branches: Branches) -> None:
    node, result = formula[place], _values_at(place, branches)
    if node.symbol >= FIRST_LEAF:
        _fill(node, branches.inputs[node.variable], result)
    elif node.symbol >= FIRST_UNARY:
        _apply(node.symbol, _values_at(place + 1, branches), result)
    else:
        left, right = place + 1, place + 1 + formula[place + 1].size
        _combine(node.symbol, _values_at(left, branches), _values_at(right, branches), result)


@inlined
def _fill(leaf: np.record, column: np.ndarray, result: np.ndarray) -> None:
    weight, is_constant = leaf.weight, leaf.symbol == CONSTANT
    for row in range(len(result)):
        result[row] = weight if is_constant else weight * column[row]


@inlined
def _apply(symbol: int, values: np.ndarray, result: np.ndarray) -> None:
    if symbol == EXP:
        for row in range(len(result)):
            result[row] = exp(values[row])
    elif symbol == LOG:
        for row in range(len(result)):
            result[row] = log(values[row])
    elif symbol == SIN:
        for row in range(len(result)):
            result[row] = sin(values[row])
    elif symbol == COS:
        for row in range(len(result)):
            result[row] = cos(values[row])
    else:
        for row in range(len(result)):
            result[row] = tanh(values[row])


@inlined
def _combine(symbol: int, left: np.ndarray, right: np.ndarray, result: np.ndarray) -> None:
    if symbol == ADD:
        for row in range(len(result)):
            result[row] = left[row] + right[row]
    elif symbol == SUBTRACT:
        for row in range(len(result)):
            result[row] = left[row] - right[row]
    elif symbol == MULTIPLY:
        for row in range(len(result)):
            result[row] = left[row] * right[row]
    else:
        for row in range(len(result)):
            result[row] = left[row] / right[row]


@over_rows
def squared_correlation(values: np.ndarray, target: np.ndarray, rows: int) -> np.float32:
    """With a standardised target; 0 for values that are constant or not finite.

    Processors add in different orders. Summing in double precision and rounding hides that.
    """
    total = squares = products = 0.0
    for row in range(len(values)):  # the padding adds nothing
        value = np.float64(values[row]) - values[0]
        total += value
        squares += value * value
        products += value * target[row]
    spread = squares - total * total / rows
    varies = spread > ROUNDING * rows * np.float64(values[0]) ** 2
    return np.float32(products * products / (spread * rows) if varies else 0)
