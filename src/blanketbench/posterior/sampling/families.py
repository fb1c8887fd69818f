"""Scored parent sets, as the compiled samplers take them."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import inlined

NEGLIGIBLE = 9.0  # nats below the best set that is possible
NEGLIGIBLE_SHARE = float(np.exp(-NEGLIGIBLE))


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
    sets = [sorted(sets.items(), key=lambda item: (-item[1], item[0])) for sets in scored]
    every = [family for adjusted in sets for family, _ in adjusted]
    sizes = np.array(list(map(len, every)))
    parents = np.zeros((len(every), max(1, sizes.max())), np.int32)
    is_member = np.arange(parents.shape[1]) < sizes[:, None]
    parents[is_member] = [parent for family in every for parent in family]
    takes = np.zeros((len(sets), len(sets)), bool)
    children = np.repeat(np.arange(len(sets)), list(map(len, sets)))
    takes[parents[is_member], np.repeat(children, sizes)] = True
    scores = np.array([score for adjusted in sets for _, score in adjusted])
    return Families(
        first=np.cumsum([0, *map(len, sets)]),
        parents=parents,
        sizes=sizes,
        scores=scores,
        falls=np.exp(np.minimum(np.diff(scores, prepend=0), 0)),
        takers_first=np.cumsum([0, *takes.sum(axis=1)]),
        takers=np.nonzero(takes)[1].copy(),
    )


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
