"""Backward elimination by least squares, which finds the parents that a reversed edge needs."""

import numpy as np

from blanketbench.core.compiled import entry_point
from blanketbench.learners.orders.gains import Scratch, toggling_gains
from blanketbench.learners.orders.swept import Blocks


@entry_point
def prune(
    blocks: Blocks,
    child: int,
    members: np.ndarray,
    costs: np.ndarray,
    is_kept: np.ndarray,
    scratch: Scratch,
    gains: np.ndarray,
) -> tuple[int, float]:
    """Drop idle members, the idlest first. Returns how many stay at the front, and their score.

    `costs` and `is_kept` are by column. `gains` is scratch.
    """
    size = len(members)
    while True:
        score = toggling_gains(blocks, child, members[:size], scratch, gains)
        idlest, its_profit = -1, 0.0
        for place in range(size):
            parent = members[place]
            score -= costs[parent]
            if not is_kept[parent] and costs[parent] + gains[parent] > its_profit:
                idlest, its_profit = place, costs[parent] + gains[parent]
        if idlest < 0:
            return size, score
        size -= 1
        for place in range(idlest, size):
            members[place] = members[place + 1]
