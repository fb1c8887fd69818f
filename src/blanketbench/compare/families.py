"""The parent sets that a consensus may choose from: the learners' own, and their neighbours."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

Evidence = Callable[[int, Sequence[int]], float]
MOST_PARENTS = 5
MOST_VARIED = 16  # candidates that a child's sets are varied by: the best as lone parents
BEAM, ROUNDS = 6, 4  # how many of a child's best sets are varied, and how often
EXPECTED_PARENTS = 1.5  # sets the prior odds of an edge
LEAST_PENALTY = 2.0  # in a narrow table those odds would let noise in
HOPELESS = 6.0  # a set this far below one of its own subsets is as good as never drawn


class Families(NamedTuple):
    """One row for each parent set, grouped by child."""

    child: np.ndarray
    parents: np.ndarray  # [set, place], padded with the number of nodes
    score: np.ndarray  # log evidence plus log prior


def pool_families(
    dags: np.ndarray, evidence: Evidence, permitted: np.ndarray, required: np.ndarray
) -> Families:
    """Only pairs that some learner joined are ever joined, in either direction."""
    nodes = dags.shape[-1]
    proposed = dags.any(axis=0)
    candidates = (proposed | proposed.T) & permitted & ~required
    penalty = max(LEAST_PENALTY, np.log(1 + (nodes - 1) / (2 * EXPECTED_PARENTS)))

    def score(child: int, fixed: list[int], added: frozenset[int]) -> float:
        return evidence(child, sorted([*fixed, *added])) - penalty * len(added)

    rows = []
    for child, own in enumerate(candidates.T):
        seen = {frozenset(np.flatnonzero(dag[:, child] & own).tolist()) for dag in dags}
        fixed = np.flatnonzero(required[:, child]).tolist()
        scores = _explore(partial(score, child, fixed), seen, np.flatnonzero(own).tolist())
        rows += [(child, sorted([*fixed, *added]), value) for added, value in scores.items()]
    rows.sort()
    parents = np.full((len(rows), max(1, *(len(row[1]) for row in rows))), nodes)
    for padded, (_, family, _) in zip(parents, rows, strict=True):
        padded[: len(family)] = family
    return Families(np.array([row[0] for row in rows]), parents, np.array([r[2] for r in rows]))


def _explore(
    score: Callable[[frozenset[int]], float], seen: set[frozenset[int]], candidates: list[int]
) -> dict[frozenset[int], float]:
    scores: dict[frozenset[int], float] = {}
    waiting = seen | {frozenset(), *(frozenset([one]) for one in candidates)}
    varied: set[frozenset[int]] = set()
    for _ in range(ROUNDS):
        scores |= {s: score(s) for s in waiting - scores.keys() if len(s) <= MOST_PARENTS}
        # A set that a subset of it beats adds nothing, whatever the order.
        useful = [s for s in scores if all(scores[s] > scores.get(s - {p}, -np.inf) for p in s)]
        best = sorted(set(useful) - varied, key=lambda s: (-scores[s], sorted(s)))[:BEAM]
        varied |= set(best)
        leading = sorted(candidates, key=lambda one: -scores[frozenset([one])])[:MOST_VARIED]
        waiting = {family ^ {one} for family in best for one in {*leading, *family}}
    return {
        family: value
        for family, value in scores.items()
        if all(value > scores.get(family - {parent}, -np.inf) - HOPELESS for parent in family)
    }
