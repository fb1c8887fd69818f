"""Allow for unmeasured causes, as GFCI does (Ogarrio, Spirtes and Ramsey, 2016).

A hidden cause makes a search add edges, but never omit one. So start from the search's DAG, remove
the edges that some set of columns explains, find the colliders, and apply FCI's rules.
"""

from functools import cache
from itertools import combinations

import numpy as np
from scipy.special import chdtrc

from blanketbench.core.graph import Graph, Mark, skeleton
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.posterior.pag_rules import apply_rules
from blanketbench.posterior.posterior import Posterior

INDEPENDENT = 0.01  # the p-value above which a set is believed to separate two columns
CLEAR_RATIO = 0.05  # of two p-values, for and against a collider
MOST_DROPPED = 2
Given = frozenset[int]


def learn_pag(posterior: Posterior) -> Graph:
    case, dag = posterior.case, posterior.consensus.dag
    permitted, required = case.constraints
    search = OrderSearch(posterior.family_model(), permitted, required, np.random.default_rng(0))
    tests = _Tests(search, dag)
    linked = skeleton(dag)
    for parent, child in np.argwhere(dag & ~required).tolist():
        if tests.find_separator(parent, child):
            linked[parent, child] = linked[child, parent] = False

    marks = np.where(linked, Mark.CIRCLE, Mark.NONE).astype(np.int8)
    marks[linked & ~permitted.T] = Mark.ARROW
    marks[required], marks[required.T] = Mark.ARROW, Mark.TAIL
    passes: set[tuple[int, int, int]] = set()
    for middle, neighbours in enumerate(linked):
        for one, other in combinations(np.flatnonzero(neighbours).tolist(), 2):
            if not linked[one, other] and (
                permitted[one, other] or permitted[other, one] or not case.table.given
            ):
                is_collider = tests.is_collider(one, middle, other)
                if is_collider is False:
                    passes |= {(one, middle, other), (other, middle, one)}
                elif is_collider and Mark.TAIL not in marks[[one, other], middle]:
                    marks[[one, other], middle] = Mark.ARROW
    return Graph(case.table.names, apply_rules(marks, passes, tests.is_collider))


class _Tests:
    def __init__(self, search: OrderSearch, dag: np.ndarray) -> None:
        self.search, self.model, self.dag, self.linked = search, search.model, dag, skeleton(dag)
        self.separators: dict[Given, Given] = {}
        self._gains = cache(self._gains)  # type: ignore[method-assign]

    def find_separator(self, one: int, other: int) -> bool:
        """A search adds a needless edge to undo the harm of a collider that it holds fixed.

        So only such sets are tried. Among all sets, one would often hide a true edge by chance.
        """
        shared = np.flatnonzero(self.linked[one] & self.linked[other]).tolist()
        if not shared:
            return False
        dropped = [own for n in range(1, MOST_DROPPED + 1) for own in combinations(shared, n)]
        sets = [self._parents(one, other).difference(own) for own in dropped]
        best = max(sets, key=lambda given: self._p(one, other, given))
        if self._p(one, other, best) < INDEPENDENT or self._evidence(one, other, best) > 0:
            return False
        self.separators[frozenset([one, other])] = best
        return True

    def is_collider(self, one: int, middle: int, other: int) -> bool | None:
        """Whether the middle column links the two, or separates them; None if that is unclear."""
        usual = self.separators.get(frozenset([one, other]), self._parents(one, other))
        with_it, without = (
            self._p(one, other, own) for own in (usual | {middle}, usual - {middle})
        )
        best, worst = max(with_it, without), min(with_it, without)
        return without > with_it if worst < CLEAR_RATIO * best and best > INDEPENDENT / 10 else None

    def _parents(self, one: int, other: int) -> Given:
        return frozenset(np.flatnonzero(self.dag[:, [one, other]].any(axis=1)).tolist()) - {
            one,
            other,
        }

    def _p(self, one: int, other: int, given: Given) -> float:
        if not self.model.fits(list(given)):
            return 0.0
        gain = max(self._gains(one, given)[other], self._gains(other, given)[one])
        freedom = max(self.model.widths[one] * self.model.widths[other], 1)
        return float(chdtrc(freedom, 2 * max(gain, 0) / self.model.inflation[one, other]))

    def _gains(self, column: int, given: Given) -> np.ndarray:
        return self.search.column_gains(column, np.array(sorted(given), int))

    def _evidence(self, one: int, other: int, given: Given) -> float:
        held, model = sorted(given), self.model
        pairs = [(one, other), (other, one)]
        return max(model.evidence(a, [*held, b]) - model.evidence(a, held) for a, b in pairs)
