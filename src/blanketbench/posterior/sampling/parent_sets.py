"""The parent sets that the sampler may choose from. It grows around the graphs that are drawn.

Most sets are never drawn. So a large one first gets an estimate: the score of an exactly fitted
neighbour, plus the change that the covariances predict. It is fitted once a chain draws it.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from blanketbench.core.threads import in_threads
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.models.constants import LINK_PENALTY
from blanketbench.posterior.sampling.families import Families, pack_families
from blanketbench.posterior.sampling.pruning import prune

Family = tuple[int, ...]  # parents, in order
MOST_VARIED = 3  # of a child's sets in one round
MOST_ADDED = 6  # parents that are tried beside one set
WITHIN_REACH = 5.0  # nats short of paying for itself, by least squares
# A set of so few parents, or of so few cells, costs little more to fit than to keep track of.
OPTIMISM = 0.5  # of a predicted change, for its error: a set that is underrated is never fitted
FEW_PARENTS, FEW_CELLS = 3, 10_000


class ParentSets:
    def __init__(self, search: OrderSearch, proposed: np.ndarray, threads: int) -> None:
        """`proposed` are the pairs that any starting graph joins."""
        self.search, self.model, self.proposed = search, search.model, proposed
        self.required = [
            frozenset(np.flatnonzero(parents).tolist()) for parents in search.required.T
        ]
        self.permitted = [
            frozenset(np.flatnonzero(parents).tolist()) for parents in search.permitted.T
        ]
        # Log evidence plus log prior. It is NaN while a set waits to be fitted with others.
        self.fitted: list[dict[Family, float]] = [{} for _ in self.required]
        self.estimated: list[dict[Family, float]] = [{} for _ in self.required]
        self.waiting: list[tuple[int, Family]] = []
        self.threads = threads
        self.fitted_at_once = max(FEW_PARENTS, FEW_CELLS // len(self.model.weights))
        self.varied: list[set[Family]] = [set() for _ in self.required]
        self.climbed: list[set[Family]] = [set() for _ in self.required]
        self.costs = self.model.prior_costs(search.odds + LINK_PENALTY)
        self.full_costs = self.costs + self.model.occam  # a least-squares gain has paid neither
        self.gains = np.empty(len(search.blocks.column), np.float32)
        for child in range(len(self.required)):
            self.add(child, ())

    def add(self, child: int, parents: Iterable[int], estimate: float | None = None) -> Family:
        """Take in the set, as far as knowledge allows it. With no estimate, it will be fitted."""
        family = tuple(sorted(self.permitted[child].intersection(parents) | self.required[child]))
        fitted, estimated = self.fitted[child], self.estimated[child]
        if family in fitted:
            return family
        if not self.model.fits(family) and len(family) > len(self.required[child]):
            fitted[family] = -np.inf
        elif estimate is None or not np.isfinite(estimate) or len(family) <= self.fitted_at_once:
            fitted[family] = np.nan
            estimated.pop(family, None)
            self.waiting.append((child, family))
        else:
            estimated[family] = max(estimate, estimated.get(family, -np.inf))
        return family

    def add_dag(self, edges: np.ndarray) -> list[Family]:
        """Each child's set. All of them will be fitted."""
        parents: list[list[int]] = [[] for _ in self.fitted]
        for parent, child in edges.tolist():
            parents[child].append(parent)
        return [self.add(child, own) for child, own in enumerate(parents)]

    def score(self, child: int, family: Family) -> float:
        if np.isnan(self.fitted[child][family]):
            self._fit_waiting()
        return self.fitted[child][family]

    def grow(self, dags: list[np.ndarray]) -> None:
        """Vary the sets that are commonest in `dags`, which are lists of edges, best first."""
        every = list(map(self.add_dag, dags))
        for child, varied in enumerate(self.varied):
            counts = Counter(families[child] for families in every)
            fresh = [family for family, _ in counts.most_common() if family not in varied]
            for family in fresh[:MOST_VARIED]:
                self._vary(child, family)

    def turn_edges(self, edges: np.ndarray) -> None:
        """Add the sets that each edge would need if it led the other way, where that might pay."""
        sets = self.add_dag(edges)
        now = [self._pruned(child, {*own})[1] for child, own in enumerate(sets)]
        for parent, child in edges.tolist():
            if child in self.permitted[parent]:
                shared = {*sets[parent], *sets[child]} - {parent}
                of_parent, parents_score = self._pruned(parent, shared | {child}, idle=shared)
                of_child, childs_score = self._pruned(child, shared, idle=shared)
                if parents_score + childs_score > now[parent] + now[child] - 2 * WITHIN_REACH:
                    wider, widers_score = self._pruned(parent, {*sets[parent], child})
                    self._add_near(parent, sets[parent], wider, widers_score - now[parent])
                    self._add_near(parent, sets[parent], of_parent, parents_score - now[parent])
                    self._add_near(child, sets[child], of_child, childs_score - now[child])

    def climb(self, edges: np.ndarray) -> None:
        """Try, beside each of a DAG's sets, the parents that only the full model can see."""
        for child, family in enumerate(self.add_dag(edges)):
            if family in self.climbed[child]:
                continue
            self.climbed[child].add(family)
            self._vary(child, family)
            gains = self.model.score_gains(child, family)
            hints = gains + WITHIN_REACH * self.proposed[child]
            for other in self._likeliest(child, family, hints):
                profit = gains[other] - self.full_costs[child, other]
                self._add_near(child, family, [*family, other], profit)

    @property
    def has_estimates(self) -> bool:
        return any(self.estimated)

    def families(self, with_estimates: bool) -> Families:
        self._fit_waiting()
        pairs = zip(self.fitted, self.estimated, strict=True)
        return pack_families([own | others if with_estimates else own for own, others in pairs])

    def _fit_waiting(self) -> None:
        waiting, self.waiting = self.waiting, []
        fits = in_threads(self.model.evidence, waiting, self.threads)
        for (child, family), evidence in zip(waiting, fits, strict=True):
            self.fitted[child][family] = evidence - sum(self.costs[child].take(family).tolist())

    def _add_near(self, child: int, known: Family, parents: Iterable[int], change: float) -> None:
        """`change` is predicted, from the score of the fitted set `known`."""
        self.add(
            child, parents, self.score(child, known) + float(change) + OPTIMISM * abs(float(change))
        )

    def _vary(self, child: int, family: Family) -> None:
        if family in self.varied[child] or self.score(child, family) == -np.inf:
            return
        self.varied[child].add(family)
        gains, costs = (
            self.search.column_gains(child, np.array(family, int)),
            self.full_costs[child],
        )
        for parent in family:
            self._add_near(child, family, set(family) - {parent}, gains[parent] + costs[parent])
        for other in self._likeliest(child, family, gains):
            self._add_near(child, family, [*family, other], gains[other] - costs[other])

    def _likeliest(self, child: int, family: Family, gains: np.ndarray) -> list[int]:
        profits = gains - self.full_costs[child]
        profits[~self.search.permitted[:, child]] = profits[list(family)] = -np.inf
        best = np.argsort(-profits, kind="stable")[:MOST_ADDED]
        return best[profits[best] > -WITHIN_REACH].tolist()

    def _pruned(
        self, child: int, parents: set[int], idle: Iterable[int] = ()
    ) -> tuple[list[int], float]:
        """Without those of the maybe `idle` parents that least squares drops; and its score."""
        members = sorted((parents & self.permitted[child]) | self.required[child])
        if not self.model.fits(members):
            return members, -np.inf
        search, left = self.search, np.array(members, np.int32)
        is_kept = np.ones(search.columns, bool)
        is_kept[list(set(idle) - self.required[child])] = False
        costs, scratch = self.full_costs[child], search.scorer.scratch
        size, score = prune(search.blocks, child, left, costs, is_kept, scratch, self.gains)
        return left[:size].tolist(), score
