"""FCI's rules for directing a partial ancestral graph (Zhang, 2008), without selection bias.

`marks[a, b]` is the mark at b's end. A triple whose test was unclear lets nothing pass through it.
"""

from collections.abc import Callable
from itertools import combinations, product

import numpy as np

from blanketbench.core.graph import Mark

Triple = tuple[int, int, int]
ColliderTest = Callable[[int, int, int], bool | None]
NONE, TAIL, ARROW, CIRCLE = Mark


def apply_rules(marks: np.ndarray, passes: set[Triple], is_collider: ColliderTest) -> np.ndarray:
    """`passes` are the unshielded triples whose middle is surely no collider."""
    rules = _Rules(marks.copy(), passes, is_collider)
    while rules.apply_once():
        pass
    return rules.marks


class _Rules:
    def __init__(self, marks: np.ndarray, passes: set[Triple], is_collider: ColliderTest) -> None:
        self.marks, self.passes, self.is_collider = marks, passes, is_collider
        self.near = [np.flatnonzero(row).tolist() for row in marks]

    def apply_once(self) -> bool:
        marks, before = self.marks, self.marks.copy()
        for a, b in np.argwhere(marks == CIRCLE).tolist():
            if marks[a, b] == CIRCLE and (
                self._avoids_cycle(a, b) or self._lies_below_collider(a, b)
            ):
                marks[a, b] = ARROW
        for b, a in np.argwhere(marks == CIRCLE).tolist():
            if marks[b, a] != CIRCLE or marks[a, b] == TAIL:
                continue
            if self._avoids_collider(a, b) or (marks[a, b] == ARROW and self._is_ancestor(a, b)):
                marks[b, a], marks[a, b] = TAIL, ARROW
            else:
                self._discriminate(a, b)
        return bool((marks != before).any())

    def _causes(self, a: int, b: int) -> bool:
        return bool(self.marks[a, b] == ARROW and self.marks[b, a] == TAIL)

    def _avoids_collider(self, a: int, b: int) -> bool:
        """Rule 1."""
        return any(self.marks[c, a] == ARROW and (c, a, b) in self.passes for c in self.near[a])

    def _avoids_cycle(self, a: int, b: int) -> bool:
        """Rule 2."""
        marks = self.marks
        between = (c for c in self.near[a] if marks[a, c] == ARROW == marks[c, b])
        return any(TAIL in (marks[c, a], marks[b, c]) for c in between)

    def _lies_below_collider(self, a: int, b: int) -> bool:
        """Rule 3."""
        sides = [
            c for c in self.near[a] if self.marks[c, a] == CIRCLE and self.marks[c, b] == ARROW
        ]
        return any((c, a, d) in self.passes for c, d in combinations(sides, 2))

    def _discriminate(self, a: int, b: int) -> None:
        """Rule 4: a path of colliders that all cause b leads to a from a column apart from b."""
        marks = self.marks
        for last in (c for c in self.near[a] if marks[a, c] == ARROW and self._causes(c, b)):
            seen, frontier = {a, b, last}, [last]
            for node in frontier:
                for start in (
                    c for c in self.near[node] if marks[c, node] == ARROW and c not in seen
                ):
                    if marks[start, b] == NONE:
                        verdict = self.is_collider(start, a, b)
                        if verdict is not None:
                            marks[a, b], marks[b, a] = ARROW, ARROW if verdict else TAIL
                            if verdict and marks[last, a] == CIRCLE:
                                marks[last, a] = ARROW
                            return
                    elif marks[node, start] == ARROW and self._causes(start, b):
                        seen.add(start)
                        frontier.append(start)

    def _is_ancestor(self, a: int, b: int) -> bool:
        """Rules 8, 9 and 10, for an edge that already has its arrowhead at b."""
        marks = self.marks
        if any(self._causes(a, c) and self._causes(c, b) for c in self.near[a]):
            return True
        firsts = [
            c for c in self.near[a] if c != b and marks[c, a] != ARROW and marks[a, c] != TAIL
        ]
        reached = {first: self._reached(a, first) for first in firsts}
        if any(b in reached[first] and (b, a, first) in self.passes for first in firsts):
            return True
        causes = [c for c in self.near[b] if self._causes(c, b)]
        return any(
            (one, a, other) in self.passes and c != d and c in reached[one] and d in reached[other]
            for one, other in combinations(firsts, 2)
            for c, d in product(causes, causes)
        )

    def _reached(self, start: int, first: int) -> set[int]:
        """By uncovered paths that could be directed away from the start."""
        steps = [(start, first)]
        for before, node in steps:
            for after in self.near[node]:
                is_open = self.marks[after, node] != ARROW and self.marks[node, after] != TAIL
                is_new = after != start and (node, after) not in steps
                if is_open and is_new and (before, node, after) in self.passes:
                    steps.append((node, after))
        return {node for _, node in steps}
