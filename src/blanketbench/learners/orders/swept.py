"""Each child's last family, swept into the covariance matrix (Goodnight, 1979).

A sweep leaves the other terms' covariances given the swept ones, and minus the precision among
those. Sweeping again undoes it, so the next family costs only as much as it differs. Of the whole
matrix, this keeps the rows of the child and its parents, and the cells within each block.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import over_rows, spliced
from blanketbench.core.reference import referable
from blanketbench.models.kernels.terms import subtract

RIDGE = 1e-9  # keeps exactly collinear terms solvable
KEPT_NUMBERS = 2**22  # past these, children take turns
MOST_WEAR = 1e6  # rounding errors of 1e-16 are then still far below the ridge
STATUS = np.dtype([("child", "i8"), ("size", "i8"), ("wear", "f8")])


@referable
class Blocks(NamedTuple):
    """Block c is column c's straight terms. Later blocks are single curves of some column."""

    covariance: np.ndarray  # [term, term]
    first: np.ndarray  # block b has the terms from first[b] up to first[b + 1]
    column: np.ndarray  # [block]
    rows: float


class Cells(NamedTuple):
    """Each term's variance, and then each block's cells below the diagonal, row by row."""

    row: np.ndarray
    column: np.ndarray
    first: np.ndarray  # [block], of those below the diagonal
    unswept: np.ndarray


@referable
class Swept(NamedTuple):
    cells: Cells
    status: np.ndarray  # [turn]
    rows: np.ndarray  # [turn, place, term]; the child's come first
    terms: np.ndarray  # [turn, place]
    blocks: np.ndarray  # [turn, place]
    within: np.ndarray  # [turn, cell]
    marks: np.ndarray  # [block], all False between calls
    # [term]: the row in hand. LLVM vectorises no loop that reads and writes rows of one array.
    spare: np.ndarray


def nothing_swept(blocks: Blocks, most_terms: int) -> Swept:
    cells, terms = _cells_of(blocks), len(blocks.covariance)
    room = most_terms + int(np.diff(blocks.first).max(initial=1))
    numbers = room * terms + len(cells.row) + 1
    turns = int(np.clip(KEPT_NUMBERS // numbers, 1, blocks.column.max() + 1))
    return Swept(
        cells=cells,
        status=np.array([(-1, 0, 0)] * turns, STATUS),
        rows=np.empty((turns, room, terms)),
        terms=np.empty((turns, room), np.int64),
        blocks=np.empty((turns, room), np.int64),
        within=np.empty((turns, len(cells.row))),
        marks=np.zeros(len(blocks.column), bool),
        spare=np.empty(terms),
    )


def _cells_of(blocks: Blocks) -> Cells:
    terms, widths = len(blocks.covariance), np.diff(blocks.first)
    owners = np.repeat(np.arange(len(widths)), widths)
    below = np.nonzero(np.tril(owners[:, None] == owners, -1))
    row, column = (np.append(np.arange(terms), side).astype(np.uint32) for side in below)
    first = terms + np.cumsum([0, *(widths * (widths - 1) // 2)])
    return Cells(row, column, first, blocks.covariance[row, column] + RIDGE * (row == column))


@spliced
def sweep_family(blocks: Blocks, swept: Swept, child: int, members: np.ndarray) -> int:
    """Returns the turn that now holds the child, given the blocks `members`."""
    turn = child % len(swept.status)
    status, held, marks = swept.status[turn], swept.blocks[turn], swept.marks
    own = blocks.first[child + 1] - blocks.first[child]
    for block in members:
        marks[block] = True
    if status.child != child:
        _start_afresh(blocks, swept, turn, child)
    place = status.size - 1
    while place >= own:
        if marks[held[place]]:
            place -= 1
        elif status.wear > MOST_WEAR:
            _start_afresh(blocks, swept, turn, child)
            break
        else:
            place = _drop(blocks, swept, turn, held[place], place + 1) - 1
    for place in range(own, status.size):
        marks[held[place]] = False
    for member in members:
        block = np.int64(member)  # or the steps below would be compiled for two types
        if marks[block]:
            start = _append_rows(blocks, swept, turn, block, own)
            _sweep(swept, turn, block, start, status.size, 1.0)
        marks[block] = False
    return turn


@over_rows
def _start_afresh(blocks: Blocks, swept: Swept, turn: int, child: int) -> None:
    status, within, unswept = swept.status[turn], swept.within[turn], swept.cells.unswept
    status.child, status.size, status.wear = child, 0, 0.0
    for cell in range(len(within)):
        within[cell] = unswept[cell]
    _append_rows(blocks, swept, turn, child, status.size)


@over_rows
def _append_rows(blocks: Blocks, swept: Swept, turn: int, block: int, own: int) -> int:
    """The block's rows given the parents so far, which begin at `own`. Returns its first place."""
    status, rows, terms = swept.status[turn], swept.rows[turn], swept.terms[turn]
    start = status.size
    for term in range(blocks.first[block], blocks.first[block + 1]):
        row, covariances = swept.spare, blocks.covariance[term]
        _copy(covariances, row)
        row[term] += RIDGE
        for place in range(own, start):
            subtract(row, rows[place], covariances[terms[place]])
        for place in range(own, start):
            row[terms[place]] = rows[place, term]
        _copy(row, rows[status.size])
        terms[status.size], swept.blocks[turn, status.size] = term, block
        status.size += 1
    return start


@over_rows
def _drop(blocks: Blocks, swept: Swept, turn: int, block: int, end: int) -> int:
    """Undo the block whose places stop at `end`, and close the gap. Returns its first place."""
    status, rows = swept.status[turn], swept.rows[turn]
    width = blocks.first[block + 1] - blocks.first[block]
    _sweep(swept, turn, block, end - width, end, -1.0)
    for place in range(end, status.size):
        _copy(rows[place], swept.spare)
        _copy(swept.spare, rows[place - width])
        swept.terms[turn, place - width] = swept.terms[turn, place]
        swept.blocks[turn, place - width] = swept.blocks[turn, place]
    status.size -= width
    return end - width


@over_rows
def _sweep(swept: Swept, turn: int, block: int, start: int, end: int, sign: float) -> None:
    """On the block at these places: into the family if `sign` is 1, and out of it if -1."""
    status, rows, within = swept.status[turn], swept.rows[turn], swept.within[turn]
    for place in range(start, end):
        row, term = rows[place], swept.terms[turn, place]
        pivot = sign * max(sign * row[term], RIDGE)
        status.wear += max(abs(pivot), 1 / abs(pivot))
        _copy(row, swept.spare)
        for other in range(status.size):
            if other != place:
                slope = rows[other, term] / pivot
                subtract(rows[other], swept.spare, slope)
                rows[other, term] = sign * slope
        explain(swept.cells, within, row, pivot)
        for other in range(len(row)):
            row[other] *= sign / pivot
        row[term] = -1 / pivot
    cell = swept.cells.first[block]
    for place in range(start, end):
        within[swept.terms[turn, place]] = rows[place, swept.terms[turn, place]]
        for other in range(start, place):
            within[cell] = rows[place, swept.terms[turn, other]]
            cell += 1


@spliced
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for term in range(len(target)):
        target[term] = source[term]


@spliced
def explain(cells: Cells, within: np.ndarray, row: np.ndarray, pivot: float) -> None:
    """Take from the cells what the term of this row and pivot explains."""
    for term in range(len(row)):
        within[term] -= row[term] ** 2 * (1 / pivot)
    for cell in range(np.uint64(len(row)), np.uint64(len(within))):
        within[cell] -= row[cells.row[cell]] * row[cells.column[cell]] * (1 / pivot)
