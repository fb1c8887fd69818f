"""The parent sets that a consensus may choose from. It grows around the graphs that are drawn."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from blanketbench.core.threads import in_threads
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.models.constants import LINK_PENALTY
from blanketbench.posterior.sampling.families import Families, pack_families

Family = tuple[int, ...]  # parents, in order
MOST_VARIED = 3  # of a child's sets in one round
MOST_ADDED = 6  # parents that are tried beside one set
WITHIN_REACH = 5.0  # nats short of paying for itself, by the quick score
HOPELESS = 7.0  # a set this far below one of its own subsets is as good as never drawn


class Scored(NamedTuple):
    family: set[int]
    score: float


class ParentSets:
    def __init__(self, search: OrderSearch, proposed: np.ndarray, threads: int) -> None:
        """`proposed` are the pairs that any learner joined."""
        self.search, self.model, self.proposed = search, search.model, proposed
        self.required = [
            frozenset(np.flatnonzero(parents).tolist()) for parents in search.required.T
        ]
        self.permitted = [
            frozenset(np.flatnonzero(parents).tolist()) for parents in search.permitted.T
        ]
        self.evidence: list[dict[Family, float]] = [{} for _ in self.required]
        self.waiting: list[tuple[int, Family]] = []  # their evidence is NaN so far
        self.threads = threads
        self.varied: list[set[Family]] = [set() for _ in self.required]
        self.climbed: list[set[Family]] = [set() for _ in self.required]
        self.costs = self.model.prior_costs(search.odds + LINK_PENALTY)
        for child in range(len(self.required)):
            self.add(child, ())

    def add(self, child: int, parents: Iterable[int]) -> Family:
        """Take in the set, as far as knowledge allows it. It is fitted later, with others."""
        family = tuple(sorted(self.permitted[child].intersection(parents) | self.required[child]))
        if family not in self.evidence[child]:
            fits = self.model.fits(family) or len(family) == len(self.required[child])
            self.evidence[child][family] = np.nan if fits else -np.inf
            if fits:
                self.waiting.append((child, family))
        return family

    def score(self, child: int, family: Family) -> float:
        self._fit_waiting()
        costs = self.costs[child]
        return self.evidence[child][family] - sum(costs[parent] for parent in family)

    def grow(self, dags: list[np.ndarray]) -> None:
        """Vary the sets that are commonest in `dags`, which are lists of edges, best first."""
        every = [_parent_sets(edges, len(self.evidence)) for edges in dags]
        for child, varied in enumerate(self.varied):
            counts = Counter(self.add(child, sets[child]) for sets in every)
            fresh = [family for family, _ in counts.most_common() if family not in varied]
            for family in fresh[:MOST_VARIED]:
                self._vary(child, family)

    def turn_edges(self, edges: np.ndarray) -> None:
        """Add the sets that each edge would need if it led the other way, where that might pay."""
        sets = _parent_sets(edges, len(self.evidence))
        now = [self._quick_score(child, parents)[0] for child, parents in enumerate(sets)]
        for parent, child in edges.tolist():
            if child in self.permitted[parent]:
                shared = (sets[parent] | sets[child]) - {parent}
                of_parent = self._pruned(parent, shared | {child}, kept={child})
                of_child = self._pruned(child, shared, kept=set())
                if of_parent.score + of_child.score > now[parent] + now[child] - 2 * WITHIN_REACH:
                    self.add(parent, sets[parent] | {child})
                    self.add(parent, of_parent.family)
                    self.add(child, of_child.family)

    def climb(self, edges: np.ndarray) -> None:
        """Try, beside each of a DAG's sets, the parents that only the full model can see."""
        for child, parents in enumerate(_parent_sets(edges, len(self.evidence))):
            family = self.add(child, parents)
            if family in self.climbed[child]:
                continue
            self.climbed[child].add(family)
            self._vary(child, family)
            hints = self.model.score_gains(child, family)
            hints[self.proposed[child]] += WITHIN_REACH
            for other in self._likeliest(child, family, hints):
                self.add(child, [*family, other])

    def families(self) -> Families:
        self._fit_waiting()
        kept = []
        for child, evidence in enumerate(self.evidence):
            costs = self.costs[child].tolist()
            scores = {
                f: value - sum(costs[parent] for parent in f) for f, value in evidence.items()
            }
            kept.append({f: score for f, score in scores.items() if _has_hope(f, scores)})
        return pack_families(kept)

    def _fit_waiting(self) -> None:
        waiting, self.waiting = self.waiting, []
        fitted = in_threads(self.model.evidence, waiting, self.threads)
        for (child, family), evidence in zip(waiting, fitted, strict=True):
            self.evidence[child][family] = evidence

    def _vary(self, child: int, family: Family) -> None:
        if family in self.varied[child] or self.evidence[child][family] == -np.inf:
            return
        self.varied[child].add(family)
        for parent in family:
            self.add(child, set(family) - {parent})
        gains = self.search.column_gains(child, np.array(family, int))
        for other in self._likeliest(child, family, gains):
            self.add(child, [*family, other])

    def _likeliest(self, child: int, family: Family, gains: np.ndarray) -> list[int]:
        profits = gains - self.model.occam[child] - self.costs[child]
        profits[~self.search.permitted[:, child]] = profits[list(family)] = -np.inf
        best = np.argsort(-profits, kind="stable")[:MOST_ADDED]
        return best[profits[best] > -WITHIN_REACH].tolist()

    def _quick_score(self, child: int, parents: set[int]) -> tuple[float, dict[int, float]]:
        """By least squares; and what dropping each parent would add to it."""
        members = np.array(sorted(parents), int)
        if not self.model.fits(members.tolist()):
            return -np.inf, {}
        fit, gains = self.search.fit_and_gains(child, members)
        costs = self.costs[child, members] + self.model.occam[child, members]
        return fit - costs.sum(), dict(zip(members.tolist(), costs + gains[members], strict=True))

    def _pruned(self, child: int, parents: set[int], kept: set[int]) -> Scored:
        """Without the parents that the quick score finds idle, dropped one at a time."""
        parents = (parents & self.permitted[child]) | self.required[child]
        while True:
            score, profits = self._quick_score(child, parents)
            optional = profits.keys() - kept - self.required[child]
            idlest = max(sorted(optional), key=profits.__getitem__, default=None)
            if idlest is None or profits[idlest] <= 0:
                return Scored(parents, score)
            parents = parents - {idlest}


def _parent_sets(edges: np.ndarray, nodes: int) -> list[set[int]]:
    sets: list[set[int]] = [set() for _ in range(nodes)]
    for parent, child in edges.tolist():
        sets[child].add(parent)
    return sets


def _has_hope(family: Family, scores: dict[Family, float]) -> bool:
    subsets = (family[:place] + family[place + 1 :] for place in range(len(family)))
    floor = max((scores.get(subset, -np.inf) for subset in subsets), default=-np.inf)
    return scores[family] > floor - HOPELESS
