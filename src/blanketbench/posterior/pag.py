"""Allow for unmeasured causes, as GFCI does (Ogarrio, Spirtes and Ramsey, 2016).

A hidden cause makes a search add edges, but never omit one. So start from the search's DAG, remove
the edges that some set of columns explains, find the colliders, and apply FCI's rules.
"""

from itertools import combinations

import numpy as np

from blanketbench.core.graph import Graph, Mark, skeleton
from blanketbench.models.family import FamilyModel
from blanketbench.models.independence import IndependenceTest
from blanketbench.posterior.pag_rules import apply_rules
from blanketbench.posterior.posterior import Posterior
from blanketbench.posterior.restore import restore_model

INDEPENDENT = 0.01  # the p-value above which a set is believed to separate two columns
CLEAR_RATIO = 0.05  # of two p-values, for and against a collider
MOST_DROPPED = 2
Given = frozenset[int]


def learn_pag(posterior: Posterior) -> Graph:
    case, dag = posterior.case, posterior.consensus.dag
    permitted, required = case.constraints
    tests = _Tests(restore_model(posterior.case, posterior.state), dag)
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
    def __init__(self, model: FamilyModel, dag: np.ndarray) -> None:
        self.test, self.dag, self.linked = IndependenceTest(model), dag, skeleton(dag)
        self.separators: dict[Given, Given] = {}

    def find_separator(self, one: int, other: int) -> bool:
        """A search adds a needless edge to undo the harm of a collider that it holds fixed.

        So only such sets are tried. Among all sets, one would often hide a true edge by chance.
        """
        shared = np.flatnonzero(self.linked[one] & self.linked[other]).tolist()
        if not shared:
            return False
        dropped = [
            dropped_set
            for n in range(1, MOST_DROPPED + 1)
            for dropped_set in combinations(shared, n)
        ]
        sets = [self._parents(one, other).difference(left_out) for left_out in dropped]
        best = max(sets, key=lambda given: self._p(one, other, given))
        if self._p(one, other, best) < INDEPENDENT or self._evidence(one, other, best) > 0:
            return False
        self.separators[frozenset([one, other])] = best
        return True

    def is_collider(self, one: int, middle: int, other: int) -> bool | None:
        """Whether the middle column links the two, or separates them; None if that is unclear."""
        usual = self.separators.get(frozenset([one, other]), self._parents(one, other))
        with_it, without = (
            self._p(one, other, held) for held in (usual | {middle}, usual - {middle})
        )
        best, worst = max(with_it, without), min(with_it, without)
        return without > with_it if worst < CLEAR_RATIO * best and best > INDEPENDENT / 10 else None

    def _parents(self, one: int, other: int) -> Given:
        return frozenset(np.flatnonzero(self.dag[:, [one, other]].any(axis=1)).tolist()) - {
            one,
            other,
        }

    def _p(self, one: int, other: int, given: Given) -> float:
        if not self.test.model.fits(list(given)):
            return 0.0
        return float(np.exp(self.test.log_p(one, other, tuple(sorted(given)))))

    def _evidence(self, one: int, other: int, given: Given) -> float:
        held = tuple(sorted(given))
        return max(self.test.gain(one, other, held), self.test.gain(other, one, held))
