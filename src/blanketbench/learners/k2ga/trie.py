"""A bounded cache of greedy K2 steps.

A node stands for a child and its parents so far, and lists the additions that improve the score,
best first. A greedy step is then "the first entry that is permitted". The table's own columns are
scored once. One spare column, the probe, can be swapped; each node then scores just that column
again on its next visit. A last entry stands for "add nothing": among sets of positions it is the
child itself. An entry that ends a walk hops to itself, so all quick walks take equally many steps.

*Variables* index the counter, where the probe is last. *Positions* index the table that the
search sees, where the probe may be anywhere. Ties go to the lower position.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import called, inlined, spliced
from blanketbench.core.reference import referable
from blanketbench.learners.k2ga.score import Counter, score_additions, score_family

NODE = np.dtype([("first", "u4"), ("end", "u4"), ("epoch", "i8"), ("score", "i8")], align=True)
ENTRY = np.dtype(
    [("variable", "u2"), ("position", "u2"), ("next", "u4"), ("score", "i8")], align=True
)
UNSEEN = 0  # node 0 is never used, and its epoch is never current
LOST = 0  # nor is entry 0, which every quick walk takes and none leaves
NODES_USED, ENTRIES_USED, EPOCH, PROBE, DEPTH = range(5)
SPARE = 2  # places after a node's entries: for the probe, and for "add nothing"
GLANCE = 16  # entries that one pass of vector instructions looks at


@referable
class Trie(NamedTuple):
    nodes: np.ndarray
    entries: np.ndarray
    so_far: np.ndarray  # [entry], the set of positions up to it in its node, if they fit a word
    hops: np.ndarray  # [entry], the first entry of its next node if that is up to date, or LOST
    starts: np.ndarray  # [position], the same for a root
    status: np.ndarray  # see the constants above; PROBE is a variable, or -1
    roots: np.ndarray  # [variable]
    position: np.ndarray  # [variable]
    variable: np.ndarray  # [position]
    permitted: np.ndarray  # [child, parent], by variable
    required: np.ndarray  # [edge, (parent, child)], by variable
    picks: np.ndarray  # [child], how many parents the greedy search may add
    path: np.ndarray  # the additions made so far in this walk
    family: np.ndarray
    additions: np.ndarray
    scores: np.ndarray


def set_type(nodes: int) -> np.dtype:
    """A word of a set of nodes. The shorter it is, the more sets one instruction takes."""
    return np.dtype(np.int32 if nodes <= 32 else np.int64)


def new_trie(permitted: np.ndarray, required: np.ndarray, max_parents: int, capacity: int) -> Trie:
    """A trie of about `capacity` entries, or of the least that one walk needs."""
    variables = len(permitted)
    max_parents = min(max_parents, variables - 1)
    nodes = np.empty(max(capacity // 4, max_parents + 2), NODE)
    nodes[UNSEEN] = (0, 0, -1, 0)
    entries = np.empty(max(capacity, 1 + (max_parents + 1) * (variables + SPARE)), ENTRY)
    permitted, picks = permitted.copy(), np.full(variables, max_parents, np.int64)
    permitted.flat[:: variables + 1] = False
    for parent, child in required.tolist():
        permitted[child, parent], picks[child] = False, max(picks[child] - 1, 0)
    return Trie(
        nodes=nodes,
        **with_shortcuts(entries, variables),
        starts=np.zeros(variables, np.uint32),
        status=np.array([1, 1, 0, -1, max_parents], np.int64),
        roots=np.zeros(variables, np.uint32),
        position=np.arange(variables, dtype=np.uint32),
        variable=np.arange(variables, dtype=np.uint32),
        permitted=permitted,
        required=np.ascontiguousarray(required, np.int64),
        picks=picks,
        path=np.zeros(variables, np.uint32),
        family=np.zeros(variables, np.int64),
        additions=np.zeros(variables, np.int64),
        scores=np.zeros(variables, np.int64),
    )


def with_shortcuts(entries: np.ndarray, variables: int) -> dict[str, np.ndarray]:
    """The fields that have a place for each entry."""
    so_far = np.empty(len(entries) + GLANCE, set_type(variables))
    hops = np.empty(len(entries), np.uint32)
    entries[LOST], so_far[LOST], hops[LOST] = (0, 0, UNSEEN, 0), -1, LOST
    return {"entries": entries, "so_far": so_far, "hops": hops}


def swap_probe(trie: Trie, position: int) -> None:
    """Note that the last variable has new values, and stands at `position`."""
    probe = len(trie.roots) - 1
    trie.status[PROBE] = probe
    trie.status[EPOCH] += 1
    trie.roots[probe], trie.starts[:] = UNSEEN, LOST
    trie.position[:] = [*range(position), *range(position + 1, probe + 1), position]
    trie.variable[:] = [*range(position), probe, *range(position, probe)]


@inlined
def choose_parents(
    counter: Counter,
    trie: Trie,
    position: int,
    allowed: np.ndarray,
    chosen: np.ndarray,
    consulted: np.ndarray,
    start: int,
    stride: int,
) -> int:
    """Run greedy K2 for one node, add its parents to the set `chosen`, and return its score.

    `consulted` gains every candidate that was looked at. Any other `allowed` that agrees with
    this one on those bits gives the same parents. A set's words lie `stride` apart, from `start`.
    """
    nodes, entries, epoch = trie.nodes, trie.entries, trie.status[EPOCH]
    child = trie.variable[np.uint64(position)]
    node, entry, score = np.uint64(trie.roots[child]), np.uint64(0), 0
    for depth in range(max(trie.picks[child], 1)):
        if nodes[node].epoch != epoch:
            node = np.uint64(_visit(counter, trie, child, depth, np.int64(node), np.int64(entry)))
        if depth == 0:
            trie.starts[position] = nodes[node].first
        elif entries[entry].next == node:  # unless the trie has just been emptied
            trie.hops[entry] = nodes[node].first
        score, entry, end = nodes[node].score, np.uint64(nodes[node].first), nodes[node].end
        while entry < end:
            parent = np.int64(entries[entry].position)
            word, bit = np.uint64((parent >> 6) * stride), 1 << (parent & 63)
            consulted[start + word] |= bit
            if allowed[start + word] & bit:
                chosen[start + word] |= bit
                break
            entry += np.uint64(1)
        if entry == end:
            break
        trie.path[depth] = entries[entry].variable
        score, node = entries[entry].score, np.uint64(entries[entry].next)
    return score


@called
def _visit(counter: Counter, trie: Trie, child: int, depth: int, node: int, via: int) -> int:
    """Bring the node at the end of `trie.path` up to date, making it if need be."""
    size = 0
    for edge in range(len(trie.required)):
        if trie.required[edge, 1] == child:
            trie.family[size] = trie.required[edge, 0]
            size += 1
    for step in range(depth):
        trie.family[size + step] = trie.path[step]
    family = trie.family[: size + depth]
    if node == UNSEEN:
        score = trie.entries[via].score if depth else score_family(counter, child, family)
        forgot = _make_room(trie)
        node = _expand(counter, trie, child, family, score)
        if depth == 0:
            trie.roots[child] = node
        elif not forgot:
            trie.entries[via].next = node
    _rank_probe(counter, trie, child, family, node)
    _close(trie, node, child, depth + 1 >= trie.picks[child])
    return node


@inlined
def _make_room(trie: Trie) -> bool:
    """Forget everything if one more node might not fit, and say so."""
    status = trie.status
    full = status[ENTRIES_USED] + len(trie.roots) + SPARE > len(trie.entries)
    if not (full or status[NODES_USED] == len(trie.nodes)):
        return False
    status[NODES_USED], status[ENTRIES_USED] = 1, 1
    for variable in range(len(trie.roots)):
        trie.roots[variable], trie.starts[variable] = UNSEEN, LOST
    return True


@spliced
def _expand(counter: Counter, trie: Trie, child: int, family: np.ndarray, score: int) -> int:
    """A new node with the improving additions among the table's own columns."""
    index = trie.status[NODES_USED]
    node = trie.nodes[index]
    node.first = node.end = trie.status[ENTRIES_USED]
    node.score = score
    count = 0
    for variable in range(len(trie.roots)):
        if variable != trie.status[PROBE] and _may_add(trie, child, family, variable):
            trie.additions[count] = variable
            count += 1
    score_additions(counter, child, family, trie.additions[:count], trie.scores)
    for addition in range(count):
        _insert(trie, index, trie.additions[addition], trie.scores[addition])
    trie.status[NODES_USED] += 1
    trie.status[ENTRIES_USED] = node.end + SPARE
    return index


@spliced
def _rank_probe(counter: Counter, trie: Trie, child: int, family: np.ndarray, index: int) -> None:
    """Replace the last probe's entry, if it had one, by the current probe's."""
    node, entries, probe = trie.nodes[index], trie.entries, trie.status[PROBE]
    node.epoch = trie.status[EPOCH]
    kept, position = np.uint64(node.first), trie.position
    for entry in range(np.uint64(node.first), np.uint64(node.end)):
        variable = entries[entry].variable
        entries[kept] = entries[entry]
        entries[kept].position = position[variable]
        kept += np.uint64(variable != probe)
    node.end = kept
    if probe >= 0 and _may_add(trie, child, family, probe):
        trie.additions[0] = probe
        score_additions(counter, child, family, trie.additions[:1], trie.scores)
        _insert(trie, index, probe, trie.scores[0])


@inlined
def _close(trie: Trie, index: int, child: int, is_last: bool) -> None:
    """Write the entry that adds nothing, and the node's part of `so_far` and `hops`."""
    node, entries, positions = trie.nodes[index], trie.entries, 0
    so_far, hops = trie.so_far, trie.hops
    for entry in range(np.uint64(node.first), np.uint64(node.end)):
        positions |= 1 << (entries[entry].position & 63)
        so_far[entry], hops[entry] = positions, entry if is_last else np.uint64(LOST)
    so_far[node.end], hops[node.end] = positions | 1 << (trie.position[child] & 63), node.end
    entries[node.end].next, entries[node.end].score = UNSEEN, node.score


@inlined
def _may_add(trie: Trie, child: int, family: np.ndarray, variable: int) -> bool:
    is_new = True
    for parent in family:
        is_new &= parent != variable
    return is_new and trie.picks[child] > 0 and trie.permitted[child, variable]


@inlined
def _insert(trie: Trie, index: int, variable: int, score: int) -> None:
    node, entries = trie.nodes[index], trie.entries
    if score <= node.score:
        return
    place = node.end + 0
    while place > node.first:
        above = entries[place - 1]
        wins_tie = above.position < trie.position[variable]
        if above.score > score or (above.score == score and wins_tie):
            break
        entries[place] = above
        place -= 1
    entries[place].variable, entries[place].position = variable, trie.position[variable]
    entries[place].next, entries[place].score = UNSEEN, score
    node.end += 1
