"""K2GA's search under any other score, by filling its trie beforehand."""

from collections.abc import Callable, Sequence

import numpy as np

from blanketbench.learners.k2ga.engine import Engine
from blanketbench.learners.k2ga.score import SCALE
from blanketbench.learners.k2ga.trie import ENTRY, NODE, with_shortcuts


def tabulated_engine(
    score: Callable[[int, Sequence[int]], float],
    permitted: np.ndarray,
    required: np.ndarray,
    max_parents: int,
) -> Engine:
    """Score every family that greedy steps can reach, which is few if `permitted` is sparse.

    The search then never meets an unseen node, so it never counts in the engine's blank table.
    """
    blank = np.zeros((len(permitted), 1), int)
    engine = Engine(blank, max_parents, permitted=permitted, required=required, cache_entries=0)
    trie = engine.trie
    nodes = [tuple(trie.nodes[0])]
    entries: list[tuple[int, ...]] = [tuple(trie.entries[0])]

    for child in range(len(permitted)):
        fixed = frozenset(np.flatnonzero(required[:, child]).tolist())
        candidates = frozenset(np.flatnonzero(trie.permitted[child]).tolist())
        scores, index = {fixed: round(SCALE * score(child, sorted(fixed)))}, {fixed: len(nodes)}
        trie.roots[child], queue = len(nodes), [fixed]
        for family in queue:  # it grows as better families turn up
            room = len(family - fixed) < trie.picks[child]
            larger = {parent: family | {parent} for parent in candidates - family if room}
            for unscored in set(larger.values()) - scores.keys():
                scores[unscored] = round(SCALE * score(child, sorted(unscored)))
            first = len(entries)
            for parent in sorted(larger, key=lambda parent: (-scores[larger[parent]], parent)):
                if scores[larger[parent]] > scores[family]:
                    if larger[parent] not in index:
                        index[larger[parent]] = index[fixed] + len(queue)
                        queue.append(larger[parent])
                    entries.append((parent, parent, index[larger[parent]], scores[larger[parent]]))
            nodes.append((first, len(entries), -1, scores[family]))  # its first visit closes it
            entries.append((0, 0, 0, 0))
    engine.trie = trie._replace(
        nodes=np.array(nodes, NODE), **with_shortcuts(np.array(entries, ENTRY), len(permitted))
    )
    return engine
