"""What adding or dropping each block of terms would gain a family, from one covariance matrix.

The gain is that of a least-squares fit of the child's straight terms, so it costs nothing in rows.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import entry_point_over_rows, over_rows

RIDGE = 1e-9  # keeps exactly collinear terms solvable


class Blocks(NamedTuple):
    """Block c is column c's straight terms. Later blocks are single curves of some column."""

    covariance: np.ndarray  # [term, term]
    first: np.ndarray  # block b has the terms from first[b] up to first[b + 1]
    column: np.ndarray  # [block]
    rows: float


class Scratch(NamedTuple):
    whitened: np.ndarray  # [place in the family, term]: its terms' covariances, made orthonormal
    inverse: np.ndarray  # [place, place]: the inverse of that change of basis
    terms: np.ndarray
    sums: np.ndarray  # [2, term]: what the parents explain of each, and what the child adds
    block: np.ndarray


def make_scratch(blocks: Blocks, most_terms: int) -> Scratch:
    widest, terms = int(np.diff(blocks.first).max(initial=1)), len(blocks.covariance)
    room = most_terms + widest
    return Scratch(
        whitened=np.empty((room, terms)),
        inverse=np.empty((room, room)),
        terms=np.empty(room, np.int64),
        sums=np.empty((2, terms)),
        block=np.empty((widest, widest)),
    )


@entry_point_over_rows
def toggling_gains(
    blocks: Blocks, child: int, members: np.ndarray, scratch: Scratch, gains: np.ndarray
) -> float:
    """Returns the family's log likelihood. `gains[block]` is its change if the block is toggled."""
    first, size = blocks.first, 0
    for place in range(len(members) + 1):
        block = members[place] if place < len(members) else child
        for term in range(first[block], first[block + 1]):
            scratch.terms[size] = term
            size += 1
    given = size - (first[child + 1] - first[child])
    fit = blocks.rows * _whiten(blocks.covariance, scratch, given, size)

    # What a block tells of the child is what the child tells of the block.
    for block in range(len(gains)):
        start, end = first[block], first[block + 1]
        if end - start == 1:
            left = blocks.covariance[start, start] + RIDGE - scratch.sums[0, start]
            share = min(scratch.sums[1, start] / max(left, RIDGE), 1 - RIDGE)
            ratio = share * (1 + share * (1 / 2 + share / 3)) if share < 0.01 else -np.log1p(-share)
        else:
            ratio = _left_of(blocks, scratch, start, end, given)
            ratio -= _left_of(blocks, scratch, start, end, size)
        gains[block] = blocks.rows / 2 * ratio
    start = 0
    for block in members:
        end = start + first[block + 1] - first[block]
        ratio = _precision_of(scratch, start, end, given) - _precision_of(scratch, start, end, size)
        gains[block], start = blocks.rows / 2 * ratio, end
    return fit


@over_rows
def _whiten(covariance: np.ndarray, scratch: Scratch, given: int, size: int) -> float:
    """Cholesky's method, carried across every term. Returns the log likelihood for each row."""
    whitened, inverse, sums, terms = (
        scratch.whitened,
        scratch.inverse,
        scratch.sums,
        len(covariance),
    )
    for other in range(terms):
        sums[0, other] = sums[1, other] = 0.0
    fit = 0.0
    for place in range(size):
        term = scratch.terms[place]
        for other in range(terms):
            whitened[place, other] = covariance[term, other]
        for other in range(size):
            inverse[place, other] = other == place
        for earlier in range(place):
            link = whitened[earlier, term]
            for other in range(terms):
                whitened[place, other] -= link * whitened[earlier, other]
            for other in range(earlier + 1):
                inverse[place, other] -= link * inverse[earlier, other]
        shrink = 1 / np.sqrt(max(whitened[place, term] + RIDGE, RIDGE))
        of_child = 1 if place >= given else 0
        for other in range(terms):
            whitened[place, other] *= shrink
            sums[of_child, other] += whitened[place, other] ** 2
        for other in range(place + 1):
            inverse[place, other] *= shrink
        if of_child:
            fit += np.log(shrink)
    return fit


@over_rows
def _left_of(blocks: Blocks, scratch: Scratch, start: int, end: int, given: int) -> float:
    """The log determinant of some terms' covariance, given the family's first terms."""
    for one in range(start, end):
        for other in range(start, one + 1):
            value = blocks.covariance[one, other] + RIDGE * (one == other)
            for place in range(given):
                value -= scratch.whitened[place, one] * scratch.whitened[place, other]
            scratch.block[one - start, other - start] = value
    return _log_determinant(scratch.block, end - start)


@over_rows
def _precision_of(scratch: Scratch, start: int, end: int, given: int) -> float:
    """The log determinant of some places' precision, among the family's first terms."""
    for one in range(start, end):
        for other in range(start, one + 1):
            value = 0.0
            for place in range(one, given):
                value += scratch.inverse[place, one] * scratch.inverse[place, other]
            scratch.block[one - start, other - start] = value
    return _log_determinant(scratch.block, end - start)


@over_rows
def _log_determinant(lower: np.ndarray, size: int) -> float:
    total, product = 0.0, 1.0
    for place in range(size):
        pivot = max(lower[place, place], RIDGE)
        product *= pivot
        if place % 16 == 15:
            total, product = total + np.log(product), 1.0
        for row in range(place + 1, size):
            factor = lower[row, place] / pivot
            for column in range(place + 1, row + 1):
                lower[row, column] -= factor * lower[column, place]
    return total + np.log(product)
