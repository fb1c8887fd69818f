"""A generation's greedy walks through the trie, side by side, where a set of nodes is one word.

One walk alone waits for each load and mispredicts each step. These have hardly a branch, and the
processor overlaps them. They only read: a walk that meets an outdated node is marked `LOST`.
"""

import numpy as np

from blanketbench.core.bits import lowest_set
from blanketbench.core.compiled import inlined
from blanketbench.learners.k2ga import lanes
from blanketbench.learners.k2ga.lanes import LANES
from blanketbench.learners.k2ga.trie import EPOCH, GLANCE, Trie

# The allowed members of `consulted` are the parents. `slot` is the caller's.
WALK = np.dtype(
    [(name, "i8") for name in ("allowed", "consulted", "score")]
    + [(name, "u4") for name in ("slot", "position", "steps", "node", "entry", "end")]
)
LOST = -(2**63)  # as a score


@inlined
def walk_all(trie: Trie, walks: np.ndarray, allowed: np.ndarray, stride: int) -> None:
    """`allowed` is `[slot, position]`, flat, its rows `stride` apart."""
    nodes, entries, so_far, epoch = trie.nodes, trie.entries, trie.so_far, trie.status[EPOCH]
    variable, roots, picks, deepest = trie.variable, trie.roots, trie.picks, 0
    for index in range(len(walks)):
        walk = walks[index]
        child = variable[walk.position]
        walk.allowed = allowed[np.uint64(walk.slot * stride + walk.position)]
        walk.consulted, walk.node, walk.steps = 0, roots[child], max(picks[child], 1)
        deepest = max(deepest, picks[child], 1)
    for depth in range(deepest):
        for index in range(len(walks)):  # three short loops overlap better than one long one
            walk = walks[index]
            node = nodes[walk.node]
            walk.entry, walk.end = node.first, node.end
            if node.epoch != epoch and depth < walk.steps:
                walk.steps, walk.score = 0, LOST
        for index in range(len(walks)):
            walk = walks[index]
            if depth < walk.steps:
                first, end = np.int64(walk.entry), np.int64(walk.end)
                walk.entry = _first_allowed(so_far, first, end, walk.allowed)
        for index in range(len(walks)):
            walk = walks[index]
            if depth < walk.steps:
                entry = entries[walk.entry]
                walk.consulted |= so_far[walk.entry]
                walk.node, walk.score = entry.next, entry.score


@inlined
def _first_allowed(so_far: np.ndarray, first: int, end: int, allowed: int) -> np.uint64:
    wanted = lanes.repeat(allowed)
    while True:
        hits = 1 << min(end - first, GLANCE)
        for lane in range(0, GLANCE, LANES):
            hits |= lanes.nonzero_bits(lanes.load(so_far, first + lane) & wanted) << lane
        if hits != 1 << GLANCE:
            return np.uint64(first + lowest_set(hits))
        first += GLANCE
