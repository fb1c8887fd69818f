"""Scored parent sets, as the compiled samplers take them."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import inlined

NEGLIGIBLE = 9.0  # nats below the best set that is possible
NEGLIGIBLE_SHARE = float(np.exp(-NEGLIGIBLE))
HOPELESS = 7.0  # a set this far below one of its own subsets is as good as never drawn


class Families(NamedTuple):
    """Child c has the sets from `first[c]` up to `first[c + 1]`, best first."""

    first: np.ndarray
    parents: np.ndarray  # [set, place]
    sizes: np.ndarray
    scores: np.ndarray  # log evidence plus log prior
    falls: np.ndarray  # each set's weight over the previous one's, so that scans need no `exp`
    takers_first: np.ndarray  # likewise, the children that have each node in any set
    takers: np.ndarray


def pack_families(scored: list[dict[tuple[int, ...], float]]) -> Families:
    """`scored[child]` maps each of its sets to its score. Those with no hope are left out."""
    every = [family for sets in scored for family in sets]
    scores = np.array([score for sets in scored for score in sets.values()])
    children = np.repeat(np.arange(len(scored)), list(map(len, scored)))
    sizes = np.array(list(map(len, every)))
    parents = np.full((len(every), max(1, sizes.max())), -1, np.int32)
    parents[np.arange(parents.shape[1]) < sizes[:, None]] = list(chain.from_iterable(every))
    order = np.lexsort((*parents.T[::-1], -scores, children))
    order = order[_has_hope(children, parents, scores)[order]]
    children, parents, sizes, scores = (of[order] for of in (children, parents, sizes, scores))
    takes = np.zeros((len(scored), len(scored)), bool)
    takes[parents[parents >= 0], np.repeat(children, sizes)] = True
    return Families(
        first=np.searchsorted(children, np.arange(len(scored) + 1)),
        parents=parents,
        sizes=sizes,
        scores=scores,
        falls=np.exp(np.minimum(np.diff(scores, prepend=0), 0)),
        takers_first=np.cumsum([0, *takes.sum(axis=1)]),
        takers=np.nonzero(takes)[1].copy(),
    )


def _has_hope(children: np.ndarray, parents: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each set is looked up by a hash, from which one parent's part is easily taken out."""
    of_child, of_parent = np.random.default_rng(0).integers(2**62, size=(2, children[-1] + 1))
    parts = np.where(parents >= 0, of_parent[parents], 0)
    keys = of_child[children] ^ np.bitwise_xor.reduce(parts, axis=1)
    order, subsets = np.argsort(keys), keys[:, None] ^ parts
    found = order[np.searchsorted(keys, subsets, sorter=order) % len(keys)]
    floors = np.where((keys[found] == subsets) & (parents >= 0), scores[found], -np.inf)
    return scores > floors.max(axis=1) - HOPELESS


class Tally(NamedTuple):
    """The sets of one kind in a scan of a child's, and one of them drawn by weight."""

    best: float  # score
    weight: float  # of the set that the scan has reached, over the best one's
    total: float
    drawn: int


@inlined
def no_sets() -> Tally:
    return Tally(-np.inf, 1.0, 0.0, -1)


@inlined
def passing(tally: Tally, families: Families, family: int) -> Tally:
    fall = families.falls[family] if tally.total else 1.0
    return Tally(tally.best, tally.weight * fall, tally.total, tally.drawn)


@inlined
def counting(tally: Tally, families: Families, family: int, luck: float) -> Tally:
    best, total = max(tally.best, families.scores[family]), tally.total + tally.weight
    return Tally(best, tally.weight, total, family if luck * total < tally.weight else tally.drawn)


@inlined
def log_weight(tally: Tally) -> float:
    return tally.best + np.log(tally.total) if tally.total else -np.inf


@inlined
def log_sum(one: float, other: float) -> float:
    high, low = max(one, other), min(one, other)
    return high + np.log1p(np.exp(low - high)) if low > high - NEGLIGIBLE else high


@inlined
def uniform(state: np.ndarray) -> float:
    """Knuth's linear congruential generator, of which only the high bits are used."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return (float(state[0] >> np.uint64(12)) + 0.5) / 2.0**52
