"""Random formulas and their offspring, as in Koza's genetic programming (1992)."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.bits import two_below
from blanketbench.core.centring import standardise
from blanketbench.core.compiled import entry_point, inlined
from blanketbench.core.reference import borrowed
from blanketbench.rankers.formulas.formula import (
    CONSTANT,
    FIRST_LEAF,
    FIRST_UNARY,
    VARIABLE,
    Branches,
    evaluate,
    no_branches,
    squared_correlation,
)

LONGEST_NEW = 10  # nodes of a random formula
TOURNAMENT = 5
MUTATED_PERCENT, INNER_CUT_PERCENT = 25, 90


class Chance(NamedTuple):
    state: np.ndarray
    normals: np.ndarray  # to draw weights from
    variables: int


class Problem(NamedTuple):
    branches: Branches
    target: np.ndarray  # standardised, and padded like the inputs
    rows: int


def problem_of(inputs: np.ndarray, target: np.ndarray, length: int) -> Problem:
    branches = no_branches(inputs, length)
    return Problem(branches, np.resize(standardise(target), branches.values.shape[1]), len(target))


@entry_point
def breed(
    parents: np.ndarray, young: np.ndarray, fitness: np.ndarray, problem: Problem, chance: Chance
) -> None:
    """Fill `young` and their `fitness`, from `parents` that stand best first, or else at random.

    The last two rows of `young` are room to work in.
    """
    parents, young, problem, chance = borrowed((parents, young, problem, chance))
    crossed, branch = young[-1], young[-2]
    for slot in range(len(fitness)):
        child = young[slot]
        if len(parents) == 0:
            _grow(child, min(2 + _below(chance, LONGEST_NEW - 1), len(child)), chance)
        else:
            mother, father = parents[_winner(parents, chance)], parents[_winner(parents, chance)]
            if _below(chance, 100) < MUTATED_PERCENT:
                _cross(crossed, mother, father, chance)
                _mutate(child, crossed, branch, chance)
            else:
                _cross(child, mother, father, chance)
        shelf, known = evaluate(child, problem.branches), problem.branches.fitness
        if np.isnan(known[shelf]):
            values = problem.branches.values[shelf]
            known[shelf] = squared_correlation(values, problem.target, problem.rows)
        fitness[slot] = known[shelf]


@inlined
def _below(chance: Chance, limit: int) -> int:
    return two_below(chance.state, limit)[0]


@inlined
def _normal(chance: Chance) -> float:
    return chance.normals[_below(chance, len(chance.normals))]


@inlined
def _winner(parents: np.ndarray, chance: Chance) -> int:
    best = len(parents)
    for _ in range(TOURNAMENT):
        best = min(best, _below(chance, len(parents)))
    return best


@inlined
def _grow(formula: np.ndarray, size: int, chance: Chance) -> None:
    """A balanced formula of exactly this size."""
    formula[0].size = size
    for place in range(size):
        node = formula[place]
        node.variable, node.weight = _below(chance, chance.variables), _normal(chance)
        below = node.size - 1
        if below == 0:
            node.symbol = VARIABLE if _below(chance, 2) else CONSTANT
            continue
        first = FIRST_UNARY if below == 1 else 0
        node.symbol = first + _below(chance, FIRST_LEAF - first)
        left = below if node.symbol >= FIRST_UNARY else below // 2
        formula[place + 1].size = left
        if left < below:
            formula[place + 1 + left].size = below - left


@inlined
def _pick(formula: np.ndarray, least: int, most: int, chance: Chance) -> int:
    """A random node whose size is within the bounds, or else a leaf."""
    count = 0
    for place in range(formula[0].size):
        count += (least <= formula[place].size) & (formula[place].size <= most)
    if count == 0:
        return formula[0].size - 1
    skipped, place = _below(chance, count), -1
    while skipped >= 0:
        place += 1
        skipped -= (least <= formula[place].size) & (formula[place].size <= most)
    return place


@inlined
def _cut_point(formula: np.ndarray, most: int, chance: Chance) -> int:
    is_inner = _below(chance, 100) < INNER_CUT_PERCENT
    return _pick(formula, 2 if is_inner else 1, most if is_inner else 1, chance)


@inlined
def _splice(child: np.ndarray, host: np.ndarray, cut: int, branch: np.ndarray) -> None:
    """`child` becomes `host`, with `branch` in place of what was at `cut`."""
    growth = branch[0].size - host[cut].size
    for place in range(cut):
        child[place] = host[place]
        child[place].size += growth * (place + host[place].size > cut)
    for place in range(branch[0].size):
        child[cut + place] = branch[place]
    for place in range(cut + host[cut].size, host[0].size):
        child[place + growth] = host[place]


@inlined
def _room(host: np.ndarray, cut: int) -> int:
    return len(host) - host[0].size + host[cut].size


@inlined
def _cross(child: np.ndarray, mother: np.ndarray, father: np.ndarray, chance: Chance) -> None:
    cut = _cut_point(mother, len(mother), chance)
    _splice(child, mother, cut, father[_cut_point(father, _room(mother, cut), chance) :])


@inlined
def _mutate(child: np.ndarray, host: np.ndarray, branch: np.ndarray, chance: Chance) -> None:
    """Replace a branch, or change a function, a leaf's weight or a leaf's variable."""
    kind = _below(chance, 4)
    if kind == 0:
        cut = _below(chance, host[0].size)
        _grow(branch, 1 + _below(chance, _room(host, cut)), chance)
        _splice(child, host, cut, branch)
        return
    _splice(child, host, 0, host)
    node = child[_pick(child, 2, len(child), chance) if kind == 1 else _pick(child, 1, 1, chance)]
    if node.symbol < FIRST_UNARY:
        node.symbol = _below(chance, FIRST_UNARY)
    elif node.symbol < FIRST_LEAF:
        node.symbol = FIRST_UNARY + _below(chance, FIRST_LEAF - FIRST_UNARY)
    elif kind == 2:
        node.weight += _normal(chance)
    else:
        node.symbol, node.variable = VARIABLE, _below(chance, chance.variables)
