"""A generation's greedy walks through the trie, side by side, where a set of nodes is one word.

One walk alone waits for each load and mispredicts each step. These have hardly a branch, and the
processor overlaps them. They only read: a walk that meets an outdated node is lost, and
wanders on harmlessly.
"""

import numpy as np

from blanketbench.core import lanes
from blanketbench.core.bits import lowest_set
from blanketbench.core.compiled import inlined
from blanketbench.learners.k2ga.trie import DEPTH, EPOCH, GLANCE, Trie

# The allowed members of `consulted` are the parents. `slot` is the caller's.
WALK = np.dtype(
    [(name, "i8") for name in ("wanted", "consulted", "score", "lost")]
    + [(name, "u4") for name in ("slot", "position", "node")],
    align=True,
)


@inlined
def walk_all(trie: Trie, walks: np.ndarray, allowed: np.ndarray, stride: int) -> None:
    """`allowed` is `[slot, position]`, flat, its rows `stride` apart."""
    variable, roots, epoch = trie.variable, trie.roots, trie.status[EPOCH]
    nodes, entries, so_far = trie.nodes, trie.entries, trie.so_far
    for index in range(len(walks)):
        walk = walks[index]
        own = 1 << walk.position  # which stands for "add nothing"
        walk.wanted = allowed[np.uint64(walk.slot * stride + walk.position)] | own
        walk.consulted = walk.lost = 0
        _step(walk, nodes[roots[variable[walk.position]]], epoch, entries, so_far)
    for _ in range(1, trie.status[DEPTH]):
        for index in range(len(walks)):
            walk = walks[index]
            _step(walk, nodes[walk.node], epoch, entries, so_far)


@inlined
def _step(
    walk: np.record, node: np.record, epoch: int, entries: np.ndarray, so_far: np.ndarray
) -> None:
    lost, first = walk.lost | (node.epoch ^ epoch), np.int64(node.first)
    wanted, hits = lanes.repeat(so_far, walk.wanted), 0
    while True:
        for lane in range(0, GLANCE, lanes.count_of(so_far)):
            hits |= lanes.nonzero_bits(lanes.load(so_far, first + lane) & wanted) << lane
        hits |= int(lost != 0)
        if hits:
            break
        first += GLANCE
    taken = np.uint64(first + lowest_set(hits))
    walk.consulted |= so_far[taken]
    walk.node, walk.score, walk.lost = entries[taken].next, entries[taken].score, lost
