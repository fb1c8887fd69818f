"""The parent sets that a consensus may choose from. It grows around the graphs that are drawn."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from blanketbench.learners.orders.search import OrderSearch
from blanketbench.models.constants import LINK_PENALTY
from blanketbench.models.prior import edge_odds
from blanketbench.posterior.sampling.families import Families, pack_families

Family = tuple[int, ...]  # parents, in order
MOST_VARIED = 3  # of a child's sets in one round
MOST_ADDED = 6  # parents that are tried beside one set
WITHIN_REACH = 5.0  # nats short of paying for itself, by the quick score
HOPELESS = 7.0  # a set this far below one of its own subsets is as good as never drawn


class ParentSets:
    def __init__(self, search: OrderSearch, proposed: np.ndarray) -> None:
        """`proposed` are the pairs that any learner joined."""
        self.search, self.model, self.proposed = search, search.model, proposed
        self.required = [
            frozenset(np.flatnonzero(parents).tolist()) for parents in search.required.T
        ]
        self.permitted = [
            frozenset(np.flatnonzero(parents).tolist()) for parents in search.permitted.T
        ]
        self.evidence: list[dict[Family, float]] = [{} for _ in self.required]
        self.varied: list[set[Family]] = [set() for _ in self.required]
        self.costs = self.model.prior_costs(search.odds + LINK_PENALTY)
        for child in range(len(self.required)):
            self.add(child, ())

    def add(self, child: int, parents: Iterable[int]) -> Family:
        """Score the set, as far as knowledge allows it."""
        family = tuple(sorted(self.permitted[child].intersection(parents) | self.required[child]))
        if family not in self.evidence[child]:
            fits = self.model.fits(family) or len(family) == len(self.required[child])
            self.evidence[child][family] = self.model.evidence(child, family) if fits else -np.inf
        return family

    def score(self, child: int, family: Family) -> float:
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
        """Add the sets that each edge would need if it led the other way."""
        sets = _parent_sets(edges, len(self.evidence))
        for parent, child in edges.tolist():
            if child in self.permitted[parent]:
                shared = (sets[parent] | sets[child]) - {parent}
                self.add(parent, sets[parent] | {child})
                self._shrink(parent, self.add(parent, shared | {child}))
                self._shrink(child, self.add(child, shared))

    def climb(self, edges: np.ndarray) -> None:
        """Try, beside each of a DAG's sets, the parents that only the full model can see."""
        for child, parents in enumerate(_parent_sets(edges, len(self.evidence))):
            family = self.add(child, parents)
            self._vary(child, family)
            hints = self.model.score_gains(child, family)
            hints[self.proposed[child]] += WITHIN_REACH
            for other in self._likeliest(child, family, hints):
                self.add(child, [*family, other])

    def learn_odds(self, edges: np.ndarray) -> None:
        strengths = []
        for child, parents in enumerate(_parent_sets(edges, len(self.evidence))):
            evidence = self.evidence[child]
            for parent in parents - self.required[child]:
                without = self.add(child, parents - {parent})
                strengths.append(evidence[self.add(child, parents)] - evidence[without])
        odds = edge_odds(np.array(strengths), len(self.evidence), self.model.rows)
        self.costs = self.model.prior_costs(odds + LINK_PENALTY)

    def families(self) -> Families:
        kept = []
        for child, evidence in enumerate(self.evidence):
            costs = self.costs[child].tolist()
            scores = {
                f: value - sum(costs[parent] for parent in f) for f, value in evidence.items()
            }
            kept.append({f: score for f, score in scores.items() if _has_hope(f, scores)})
        return pack_families(kept)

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

    def _shrink(self, child: int, family: Family) -> None:
        """Drop the parents that the quick score finds idle, one at a time."""
        while family and self.model.fits(family):
            members = np.array(family)
            savings = self.costs[child, members] + self.model.occam[child, members]
            profits = savings + self.search.gains(child, members)[members]
            idlest = family[profits.argmax()]
            if profits.max() <= 0 or idlest in self.required[child]:
                return
            family = self.add(child, set(family) - {idlest})


def _parent_sets(edges: np.ndarray, nodes: int) -> list[set[int]]:
    sets: list[set[int]] = [set() for _ in range(nodes)]
    for parent, child in edges.tolist():
        sets[child].add(parent)
    return sets


def _has_hope(family: Family, scores: dict[Family, float]) -> bool:
    subsets = (family[:place] + family[place + 1 :] for place in range(len(family)))
    floor = max((scores.get(subset, -np.inf) for subset in subsets), default=-np.inf)
    return scores[family] > floor - HOPELESS
