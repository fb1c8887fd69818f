"""Choose a child's parents among the columns before it, by growing and shrinking its family.

A family is a row of `[count, block, block, ...]`. Its gains are cached under a hash of its members.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import called, inlined
from blanketbench.core.reference import borrowed, referable
from blanketbench.learners.orders.gains import Scratch, toggling_gains
from blanketbench.learners.orders.swept import Blocks

LEAST_GAIN = 1e-3  # so that rounding never lets a search go round in circles
FORBIDDEN = 1e30


class Cache(NamedTuple):
    """Each slot holds the last family that was hashed to it."""

    child_keys: np.ndarray  # random numbers
    block_keys: np.ndarray
    keys: np.ndarray  # [slot]
    fits: np.ndarray
    gains: np.ndarray  # [slot, block]


@referable
class Scorer(NamedTuple):
    blocks: Blocks
    costs: np.ndarray  # [child, block]; 0 if required
    required: np.ndarray  # [child, block]
    most_terms: int
    scratch: Scratch
    cache: Cache


@inlined
def slot_of(scorer: Scorer, child: int, family: np.ndarray) -> int:
    cache = scorer.cache
    key = cache.child_keys[child]
    for place in range(1, family[0] + 1):
        key ^= cache.block_keys[family[place]]
    slot = key & (len(cache.keys) - 1)
    if cache.keys[slot] != key:
        cache.keys[slot], members = key, family[1 : family[0] + 1]
        gains = cache.gains[slot]
        cache.fits[slot] = toggling_gains(scorer.blocks, child, members, scorer.scratch, gains)
    return slot


@called
def settle(scorer: Scorer, child: int, family: np.ndarray, places: np.ndarray) -> float:
    """Improve `family` in place, and return its score. `places[column]` give the order."""
    family, places = borrowed((family, places))
    column, first, costs = scorer.blocks.column, scorer.blocks.first, scorer.costs[child]
    for place in range(family[0], 0, -1):
        if places[column[family[place]]] > places[child]:
            _drop(family, place)
    for _ in range(4 * len(family)):
        slot = slot_of(scorer, child, family)
        gains, score, room = scorer.cache.gains[slot], scorer.cache.fits[slot], scorer.most_terms
        best, worst, best_gain = -1, 0, LEAST_GAIN
        for place in range(1, family[0] + 1):
            block = family[place]
            score -= costs[block]
            room -= first[block + 1] - first[block]
            if gains[block] + costs[block] > best_gain and not scorer.required[child, block]:
                worst, best_gain = place, gains[block] + costs[block]
        for block in range(len(costs)):  # a member's gain is negative, so it is never added twice
            gain = gains[block] - costs[block]
            if gain <= best_gain or places[column[block]] >= places[child]:
                continue
            if first[block + 1] - first[block] <= room and not scorer.required[child, block]:
                best, best_gain = block, gain
        if best >= 0:
            family[0] += 1
            family[family[0]] = best
        elif worst:
            _drop(family, worst)
        else:
            break
    return score


@inlined
def would_take(scorer: Scorer, child: int, family: np.ndarray, column: int, curve: int) -> bool:
    """`curve` is the block of the column's first curve, or -1."""
    gains, costs = scorer.cache.gains[slot_of(scorer, child, family)], scorer.costs[child]
    if gains[column] - costs[column] > LEAST_GAIN:
        return True
    while 0 <= curve < len(costs) and scorer.blocks.column[curve] == column:
        if gains[curve] - costs[curve] > LEAST_GAIN:
            return True
        curve += 1
    return False


@inlined
def has_parent(scorer: Scorer, family: np.ndarray, column: int) -> bool:
    found = False
    for place in range(1, family[0] + 1):
        found |= scorer.blocks.column[family[place]] == column
    return found


@inlined
def copy_family(source: np.ndarray, target: np.ndarray) -> None:
    for place in range(source[0] + 1):
        target[place] = source[place]


@inlined
def _drop(family: np.ndarray, place: int) -> None:
    family[place] = family[family[0]]
    family[0] -= 1
