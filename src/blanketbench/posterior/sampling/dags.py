"""Moves among DAGs themselves, which count each DAG once however many orders it fits."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import entry_point, inlined
from blanketbench.core.reference import borrowed
from blanketbench.posterior.sampling.families import (
    NEGLIGIBLE_SHARE,
    Families,
    Tally,
    counting,
    log_weight,
    no_sets,
    passing,
    uniform,
)

BELOW_ONE, BELOW_OTHER = 1, 2


class Walk(NamedTuple):
    edges: np.ndarray  # [parent, child], of the current DAG; all false between calls
    marks: np.ndarray  # for each node, which of the moving pair it descends from
    stack: np.ndarray


@entry_point
def sweep_dags(
    families: Families,
    chosen: np.ndarray,
    pairs: np.ndarray,
    sweeps: int,
    random: np.ndarray,
    walk: Walk,
) -> None:
    """Redraw both parent sets of each pair, given all others (Goudie and Mukherjee, 2016).

    Each of `chosen[draw, node]` is moved on its own.
    """
    families, chosen, random, walk = borrowed((families, chosen, random, walk))
    for sets in chosen:
        for node in range(len(sets)):
            _set_edges(families, walk, node, sets[node], True)
        for _ in range(sweeps):
            for pair in range(len(pairs)):
                _redraw(families, sets, pairs[pair, 0], pairs[pair, 1], random, walk)
        for node in range(len(sets)):
            _set_edges(families, walk, node, sets[node], False)


@inlined
def _redraw(
    families: Families, sets: np.ndarray, one: int, other: int, random: np.ndarray, walk: Walk
) -> None:
    _set_edges(families, walk, one, sets[one], False)
    _set_edges(families, walk, other, sets[other], False)
    marked = _mark_below(families, walk, one, BELOW_ONE, 0)
    marked = _mark_below(families, walk, other, BELOW_OTHER, marked)
    one_free, one_tied = _offer(families, walk, one, BELOW_ONE, random)
    other_free, other_tied = _offer(families, walk, other, BELOW_OTHER, random)
    for place in range(marked):
        walk.marks[walk.stack[place]] = 0

    # At most one of the two may take a parent from below the other. A required edge can force it.
    neither = log_weight(one_free) + log_weight(other_free)
    only_one = log_weight(one_tied) + log_weight(other_free)
    only_other = log_weight(one_free) + log_weight(other_tied)
    top = max(neither, only_one, only_other)
    one_share, other_share = np.exp(only_one - top), np.exp(only_other - top)
    luck = uniform(random) * (one_share + other_share + np.exp(neither - top)) - one_share
    sets[one] = one_tied.drawn if luck < 0 else one_free.drawn
    sets[other] = other_tied.drawn if 0 <= luck < other_share else other_free.drawn
    _set_edges(families, walk, one, sets[one], True)
    _set_edges(families, walk, other, sets[other], True)


@inlined
def _offer(
    families: Families, walk: Walk, node: int, nodes_mark: int, random: np.ndarray
) -> tuple[Tally, Tally]:
    """The node's sets that avoid its partner's descendants, and those that do not."""
    free, tied = no_sets(), no_sets()
    for family in range(families.first[node], families.first[node + 1]):
        free, tied, marks = passing(free, families, family), passing(tied, families, family), 0
        if free.weight < NEGLIGIBLE_SHARE:
            break
        for member in range(families.sizes[family]):
            marks |= walk.marks[families.parents[family, member]]
        if marks == 0:
            free = counting(free, families, family, uniform(random))
        elif not marks & nodes_mark and tied.weight > NEGLIGIBLE_SHARE:
            tied = counting(tied, families, family, uniform(random))
    return free, tied


@inlined
def _mark_below(families: Families, walk: Walk, root: int, mark: int, start: int) -> int:
    """List the root's descendants on the stack from `start`, and return where they end."""
    walk.stack[start], end = root, start + 1
    walk.marks[root] |= mark
    while start < end:
        node, start = walk.stack[start], start + 1
        for taker in range(families.takers_first[node], families.takers_first[node + 1]):
            child = families.takers[taker]
            if walk.edges[node, child] and not walk.marks[child] & mark:
                walk.marks[child] |= mark
                walk.stack[end], end = child, end + 1
    return end


@inlined
def _set_edges(families: Families, walk: Walk, child: int, family: int, present: bool) -> None:
    for member in range(families.sizes[family]):
        walk.edges[families.parents[family, member], child] = present


@entry_point
def wander_in_class(
    edges: np.ndarray, turnable: np.ndarray, steps: int, random: np.ndarray, parent_keys: np.ndarray
) -> None:
    """Make `edges[edge] = parent, child` a random DAG of the same equivalence class.

    Turning an edge whose ends have the same other parents stays in the class, and reaches all of it
    (Chickering, 1995). `parent_keys` is scratch, for a hash of each node's parents.
    """
    for node in range(len(parent_keys)):
        parent_keys[node] = 0
    for edge in range(len(edges)):
        parent_keys[edges[edge, 1]] ^= _key(edges[edge, 0])
    for _ in range(steps * len(edges)):
        edge = int(uniform(random) * len(edges))
        parent, child = edges[edge, 0], edges[edge, 1]
        is_covered = parent_keys[child] == parent_keys[parent] ^ _key(parent)
        if is_covered and turnable[parent, child] and uniform(random) < 0.8:  # or parity would stay
            edges[edge, 0], edges[edge, 1] = child, parent
            parent_keys[child] ^= _key(parent)
            parent_keys[parent] ^= _key(child)


@inlined
def _key(node: int) -> int:
    mixed = (node + 1) * 0x1E3779B97F4A7C15
    mixed = (mixed ^ (mixed >> 30)) * 0x3F58476D1CE4E5B9
    return (mixed ^ (mixed >> 27)) * 0x14D049BB133111EB
