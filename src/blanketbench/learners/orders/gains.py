"""What adding or dropping each block of terms would gain a family, from one covariance matrix.

The gain is that of a least-squares fit of the child's straight terms, so it costs nothing in rows.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import entry_point_in_place, spliced
from blanketbench.core.reference import borrowed, by_reference
from blanketbench.learners.orders.swept import (
    RIDGE,
    Blocks,
    Swept,
    explain,
    nothing_swept,
    sweep_family,
)
from blanketbench.models.kernels.terms import subtract


class Scratch(NamedTuple):
    swept: Swept
    child_rows: np.ndarray
    explained: np.ndarray  # [cell]: minus what the child adds to its parents
    block: np.ndarray


def make_scratch(blocks: Blocks, most_terms: int) -> Scratch:
    swept, widest = nothing_swept(blocks, most_terms), int(np.diff(blocks.first).max(initial=1))
    return Scratch(
        swept=swept,
        child_rows=np.empty((widest, len(blocks.covariance))),
        explained=np.empty(len(swept.cells.row)),
        block=np.empty((widest, widest, 2)),
    )


@entry_point_in_place
def toggling_gains(
    blocks: Blocks, child: int, members: np.ndarray, scratch: Scratch, gains: np.ndarray
) -> float:
    """Returns the family's log likelihood. `gains[block]` is its change if the block is toggled."""
    blocks, members, scratch, gains = borrowed((blocks, members, scratch, gains))
    turn = sweep_family(by_reference(blocks), by_reference(scratch.swept), child, members)
    fit = _explain_by_child(blocks, scratch, turn, child)
    # What a block tells of the child is what the child tells of the block.
    first, within = blocks.first, scratch.swept.within[turn]
    for block in range(len(gains)):
        start, width = first[block], first[block + 1] - first[block]
        if width == 1:
            left = within[start] if _is_parent(within, start) else max(within[start], RIDGE)
            share = min(-scratch.explained[start] / left, 1 - RIDGE)
            is_small = abs(share) < 0.01
            ratio = share * (1 + share * (1 / 2 + share / 3)) if is_small else -np.log1p(-share)
        else:
            ratio = _log_ratio(scratch, within, start, width, scratch.swept.cells.first[block])
        gains[block] = blocks.rows / 2 * ratio
    return blocks.rows * fit


@spliced
def _explain_by_child(blocks: Blocks, scratch: Scratch, turn: int, child: int) -> float:
    """Fill `explained`. Returns the log likelihood for each row."""
    start, rows, fit = blocks.first[child], scratch.child_rows, 0.0
    for cell in range(len(scratch.explained)):
        scratch.explained[cell] = 0.0
    for place in range(blocks.first[child + 1] - start):
        row, given = rows[place], scratch.swept.rows[turn, place]
        for term in range(len(row)):
            row[term] = given[term]
        for earlier in range(place):
            subtract(row, rows[earlier], row[start + earlier] / rows[earlier, start + earlier])
        pivot = row[start + place] = max(row[start + place], RIDGE)
        explain(scratch.swept.cells, scratch.explained, row, pivot)
        fit -= np.log(pivot) / 2
    return fit


@spliced
def _log_ratio(scratch: Scratch, within: np.ndarray, start: int, width: int, cell: int) -> float:
    """Of a block's determinants, without the child and with it."""
    both, sign = scratch.block, -1.0 if width and _is_parent(within, start) else 1.0
    for row in range(width):
        for column in range(row + 1):
            at = start + row if column == row else cell + column
            both[row, column, 0] = sign * within[at]
            both[row, column, 1] = sign * (within[at] + scratch.explained[at])
        cell += row
    total, product = 0.0, 1.0
    for place in range(width):
        before, after = max(both[place, place, 0], RIDGE), max(both[place, place, 1], RIDGE)
        product *= before / after
        if place % 16 == 15:
            total, product = total + np.log(product), 1.0
        for row in range(place + 1, width):
            of_before, of_after = both[row, place, 0] / before, both[row, place, 1] / after
            for column in range(place + 1, row + 1):
                both[row, column, 0] -= of_before * both[column, place, 0]
                both[row, column, 1] -= of_after * both[column, place, 1]
    return total + np.log(product)


@spliced
def _is_parent(within: np.ndarray, term: int) -> bool:
    """Its cell then holds minus a precision, which among correlations is at least 1."""
    return within[term] < -0.5
