"""What adding or dropping each block of terms would gain a family, from one covariance matrix.

The gain is that of a least-squares fit of the child's straight terms, so it costs nothing in rows.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import entry_point_over_rows, over_rows

RIDGE = 1e-9  # keeps exactly collinear terms solvable
KEPT_NUMBERS = 2**22  # past these, children share their scratch


class Blocks(NamedTuple):
    """Block c is column c's straight terms. Later blocks are single curves of some column."""

    covariance: np.ndarray  # [term, term]
    first: np.ndarray  # block b has the terms from first[b] up to first[b + 1]
    column: np.ndarray  # [block]
    rows: float


class Scratch(NamedTuple):
    """Each child keeps its last family's factors, since its next family mostly begins alike."""

    whitened: np.ndarray  # [child, place in the family, term]: covariances, made orthonormal
    inverse: np.ndarray  # [child, place, place]: the inverse of that change of basis
    terms: np.ndarray  # [child, place], and -1 after the last
    sums: np.ndarray  # [2, term]: what the parents explain of each, and what the child adds
    block: np.ndarray


class Factors(NamedTuple):
    """One child's part of the scratch."""

    whitened: np.ndarray
    inverse: np.ndarray
    terms: np.ndarray
    sums: np.ndarray
    block: np.ndarray


def make_scratch(blocks: Blocks, most_terms: int) -> Scratch:
    widest, terms = int(np.diff(blocks.first).max(initial=1)), len(blocks.covariance)
    room = most_terms + widest + 1
    children = int(np.clip(KEPT_NUMBERS // (room * (terms + room)), 1, blocks.column.max() + 1))
    return Scratch(
        whitened=np.empty((children, room, terms)),
        inverse=np.empty((children, room, room)),
        terms=np.full((children, room), -1),
        sums=np.empty((2, terms)),
        block=np.empty((widest, widest)),
    )


@entry_point_over_rows
def toggling_gains(
    blocks: Blocks, child: int, members: np.ndarray, every: Scratch, gains: np.ndarray
) -> float:
    """Returns the family's log likelihood. `gains[block]` is its change if the block is toggled."""
    own = child % len(every.terms)
    scratch = Factors(
        every.whitened[own], every.inverse[own], every.terms[own], every.sums, every.block
    )
    first, size, unchanged = blocks.first, 0, 0
    for place in range(len(members) + 1):
        block = members[place] if place < len(members) else child
        for term in range(first[block], first[block + 1]):
            unchanged += unchanged == size and scratch.terms[size] == term
            scratch.terms[size] = term
            size += 1
    scratch.terms[size] = -1
    given = size - (first[child + 1] - first[child])
    fit = blocks.rows * _whiten(blocks.covariance, scratch, unchanged, given, size)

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
def _whiten(
    covariance: np.ndarray, scratch: Factors, unchanged: int, given: int, size: int
) -> float:
    """Cholesky's method, carried across every term. Returns the log likelihood for each row."""
    whitened, inverse, sums = scratch.whitened, scratch.inverse, scratch.sums
    terms = len(covariance)
    for place in range(unchanged, size):
        term = scratch.terms[place]
        for other in range(terms):
            whitened[place, other] = covariance[term, other]
        for other in range(place + 1):
            inverse[place, other] = other == place
        for earlier in range(place):
            link = whitened[earlier, term]
            for other in range(terms):
                whitened[place, other] -= link * whitened[earlier, other]
            for other in range(earlier + 1):
                inverse[place, other] -= link * inverse[earlier, other]
        shrink = 1 / np.sqrt(max(whitened[place, term] + RIDGE, RIDGE))
        for other in range(terms):
            whitened[place, other] *= shrink
        for other in range(place + 1):
            inverse[place, other] *= shrink

    for other in range(terms):
        sums[0, other] = sums[1, other] = 0.0
    fit = 0.0
    for place in range(size):
        of_child = 1 if place >= given else 0
        for other in range(terms):
            sums[of_child, other] += whitened[place, other] ** 2
        if of_child:
            fit += np.log(inverse[place, place])
    return fit


@over_rows
def _left_of(blocks: Blocks, scratch: Factors, start: int, end: int, given: int) -> float:
    """The log determinant of some terms' covariance, given the family's first terms."""
    for one in range(start, end):
        for other in range(start, one + 1):
            value = blocks.covariance[one, other] + RIDGE * (one == other)
            for place in range(given):
                value -= scratch.whitened[place, one] * scratch.whitened[place, other]
            scratch.block[one - start, other - start] = value
    return _log_determinant(scratch.block, end - start)


@over_rows
def _precision_of(scratch: Factors, start: int, end: int, given: int) -> float:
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
