"""Gibbs sampling of node orders (Friedman and Koller, 2003).

A move takes one node out and puts it back anywhere, in proportion to the total weight of the DAGs
that the new order allows. It crosses between distant graphs well, but favours those that fit many
orders; `dags.py` corrects that.
"""

import numpy as np

from blanketbench.core.compiled import entry_point, inlined
from blanketbench.core.reference import borrowed
from blanketbench.posterior.sampling.families import (
    NEGLIGIBLE,
    NEGLIGIBLE_SHARE,
    Families,
    Tally,
    counting,
    log_sum,
    log_weight,
    no_sets,
    passing,
    uniform,
)


@entry_point
def sweep_orders(
    families: Families,
    places: np.ndarray,
    temperatures: np.ndarray,
    random: np.ndarray,
    weights: np.ndarray,
    chosen: np.ndarray,
) -> float:
    """Move every node once at each temperature, and after each sweep draw `chosen[sweep, node]`,
    a set that fits the order. `weights` is scratch. Returns the last order's log weight."""
    families, places, random, weights = borrowed((families, places, random, weights))
    nodes, total = len(places), 0.0
    for sweep, temperature in enumerate(temperatures):
        for node in range(nodes):
            home = places[node]
            for other in range(nodes):
                places[other] -= places[other] > home
            _weigh_places(families, places, node, weights)
            new = _pick(weights, temperature, random)
            for other in range(nodes):
                places[other] += places[other] >= new
            places[node] = new
        total = 0.0
        for node in range(nodes):
            tally = _draw_set(families, places, node, random)
            chosen[sweep, node] = tally.drawn
            total += log_weight(tally)
    return total


@inlined
def _weigh_places(families: Families, places: np.ndarray, node: int, weights: np.ndarray) -> None:
    places[node] = -1
    for place in range(len(weights)):
        weights[place] = -np.inf
    soonest, its_score = len(weights), -np.inf  # of the sets so far, which all score higher
    for family in range(families.first[node], families.first[node + 1]):
        earliest, score = _last_place(families, places, family) + 1, families.scores[family]
        if earliest < soonest:
            soonest, its_score = earliest, score
        if score > its_score - NEGLIGIBLE:
            weights[earliest] = log_sum(weights[earliest], score)
    for place in range(1, len(weights)):
        weights[place] = log_sum(weights[place], weights[place - 1])
    for child in families.takers[families.takers_first[node] : families.takers_first[node + 1]]:
        with_node, without = no_sets(), no_sets()
        for family in range(families.first[child], families.first[child + 1]):
            with_node = passing(with_node, families, family)
            without = passing(without, families, family)
            if without.weight < NEGLIGIBLE_SHARE:
                break
            if _last_place(families, places, family) < places[child]:
                with_node = counting(with_node, families, family, 0.0)
                if not _holds(families, family, node):
                    without = counting(without, families, family, 0.0)
        loss = log_weight(without) - log_weight(with_node)
        for place in range(places[child] + 1, len(weights)):
            weights[place] += loss


@inlined
def _draw_set(families: Families, places: np.ndarray, child: int, random: np.ndarray) -> Tally:
    tally = no_sets()
    for family in range(families.first[child], families.first[child + 1]):
        tally = passing(tally, families, family)
        if tally.weight < NEGLIGIBLE_SHARE:
            break
        if _last_place(families, places, family) < places[child]:
            tally = counting(tally, families, family, uniform(random))
    return tally


@inlined
def _pick(weights: np.ndarray, temperature: float, random: np.ndarray) -> int:
    best, total = -np.inf, 0.0
    for weight in weights:
        best = max(best, weight)
    previous, share = np.inf, 0.0
    for place, weight in enumerate(weights):
        if weight != previous:  # most neighbouring places weigh the same
            previous, share = weight, np.exp((weight - best) / temperature)
        total += share
        weights[place] = total
    target, place = uniform(random) * total, 0
    while weights[place] < target:
        place += 1
    return place


@inlined
def _last_place(families: Families, places: np.ndarray, family: int) -> int:
    last = -1
    for member in range(families.sizes[family]):
        last = max(last, places[families.parents[family, member]])
    return last


@inlined
def _holds(families: Families, family: int, node: int) -> bool:
    found = False
    for member in range(families.sizes[family]):
        found |= families.parents[family, member] == node
    return found
