"""One step of a greedy walk through the trie, where a set of nodes is one word.

It only reads, and has hardly a branch, so the processor overlaps the steps of a generation's
walks. A walk that needs a node which is not up to date stays at the entry `LOST`.
"""

import numpy as np

from blanketbench.core import lanes
from blanketbench.core.bits import lowest_set
from blanketbench.core.compiled import inlined
from blanketbench.learners.k2ga.trie import GLANCE

# `wanted` holds the child's own position too. `slot` and `position` are the caller's.
WALK = np.dtype(
    [("wanted", "i8"), ("consulted", "i8")]
    + [(name, "u4") for name in ("slot", "position", "first", "taken")]
)


@inlined
def step(walk: np.record, so_far: np.ndarray, hops: np.ndarray) -> None:
    first, sought = np.int64(walk.first), lanes.repeat(so_far, walk.wanted)
    hits = _glance(so_far, first, sought)
    while not hits:
        first += GLANCE
        hits = _glance(so_far, first, sought)
    taken = np.uint64(first + lowest_set(hits))
    walk.consulted |= so_far[taken]
    walk.first, walk.taken = hops[taken], taken


@inlined
def _glance(so_far: np.ndarray, first: int, sought: lanes.Lanes) -> int:
    hits = 0
    for lane in range(0, GLANCE, lanes.count_of(so_far)):
        hits |= lanes.nonzero_bits(lanes.load(so_far, first + lane) & sought) << lane
    return hits
