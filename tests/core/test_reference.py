"""Borrowing leans on how numba lays out an array, so a new numba must pass these."""

import sys
from typing import NamedTuple

import numba
import numpy as np

from blanketbench.core.compiled import called
from blanketbench.core.reference import borrowed, by_reference, referable


class Inner(NamedTuple):
    grid: np.ndarray


@referable
class State(NamedTuple):
    step: float
    line: np.ndarray
    inner: Inner


@called
def advance(state):
    state.line[1:] += state.step
    row = state.inner.grid[1]
    row[2] = state.line.sum()
    return state.inner.grid.shape


def check(kernel):
    line, grid = np.arange(3.0), np.zeros((2, 4))
    state = State(0.5, line, Inner(grid))
    before = sys.getrefcount(line), sys.getrefcount(grid)
    assert [kernel(state) for _ in range(2)] == [(2, 4)] * 2
    after = sys.getrefcount(line), sys.getrefcount(grid)
    assert line.tolist() == [0, 2, 3]
    assert grid.tolist() == [[0, 0, 0, 0], [0, 0, 5, 0]]
    assert after == before


def test_a_reference_reaches_the_callers_arrays_and_keeps_none():
    check(numba.njit(lambda state: advance(by_reference(state))))


def test_borrowed_arrays_are_the_callers_and_none_is_kept():
    check(numba.njit(lambda state: advance(borrowed(state))))
