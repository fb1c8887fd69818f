"""Scored parent sets, as the compiled samplers take them."""

from typing import NamedTuple

import numpy as np

from blanketbench.compiled import inlined

NEGLIGIBLE = 12.0  # nats below the best set that is possible


class Families(NamedTuple):
    """Child c has the sets from `first[c]` up to `first[c + 1]`, best first."""

    first: np.ndarray
    parents: np.ndarray  # [set, place]
    sizes: np.ndarray
    scores: np.ndarray  # log evidence plus log prior
    takers_first: np.ndarray  # likewise, the children that have each node in any set
    takers: np.ndarray


def pack_families(scored: list[dict[tuple[int, ...], float]]) -> Families:
    sets = [sorted(own.items(), key=lambda item: (-item[1], item[0])) for own in scored]
    every = [family for own in sets for family, _ in own]
    sizes = np.array(list(map(len, every)))
    parents = np.zeros((len(every), max(1, sizes.max())), np.int32)
    is_member = np.arange(parents.shape[1]) < sizes[:, None]
    parents[is_member] = [parent for family in every for parent in family]
    takes = np.zeros((len(sets), len(sets)), bool)
    children = np.repeat(np.arange(len(sets)), list(map(len, sets)))
    takes[parents[is_member], np.repeat(children, sizes)] = True
    return Families(
        first=np.cumsum([0, *map(len, sets)]),
        parents=parents,
        sizes=sizes,
        scores=np.array([score for own in sets for _, score in own]),
        takers_first=np.cumsum([0, *takes.sum(axis=1)]),
        takers=np.nonzero(takes)[1].copy(),
    )


@inlined
def log_sum(one: float, other: float) -> float:
    high, low = max(one, other), min(one, other)
    return high + np.log1p(np.exp(low - high)) if low > high - NEGLIGIBLE else high


@inlined
def uniform(state: np.ndarray) -> float:
    """Knuth's linear congruential generator, of which only the high bits are used."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return (float(state[0] >> np.uint64(12)) + 0.5) / 2.0**52
