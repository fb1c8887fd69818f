"""Multiple imputation by chained equations (van Buuren, 2007), for the rows of one effect.

A gap takes the value of a donor: a row for which the other columns predict the same terms. Since
curves are among those terms, a U is matched as well as a line is, and so is a category.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from blanketbench.core.centring import less_group_means
from blanketbench.core.table import Column
from blanketbench.effects.terms import terms_of
from blanketbench.models.regression import least_squares, residuals, with_intercept

FEWEST_IMPUTATIONS, MOST_IMPUTATIONS = 3, 25
LEFT_OF_START, MOST_SWEEPS = 0.1, 15  # sweeps go on until so little of the last draw remains
GROUP_SWEEPS = 5  # more at the start, when a gap's mates are still drawn from any group
DONORS, MATCHED_AXES = 5, 3
MOST_PREDICTORS = 30
PLAIN_Z = 3.5  # of a curve that is used


def imputations_needed(gaps: np.ndarray) -> int:
    """One for every two percent of rows that are incomplete (after White et al., 2011)."""
    if not gaps.any():
        return 1
    return int(np.clip(np.ceil(50 * gaps.mean()), FEWEST_IMPUTATIONS, MOST_IMPUTATIONS))


def imputations(
    columns: list[Column], leading: list[int], groups: Any, rng: np.random.Generator
) -> Iterator[list[np.ndarray]]:
    """Without end, the values for each column's gaps. `leading` columns help with every other,
    and so do the other rows of each of a row's `groups[kind, row]`."""
    remaining = 1 - (1 - max(column.gaps.mean() for column in columns)) ** 2
    sweeps = int(np.clip(np.ceil(np.log(LEFT_OF_START) / np.log(remaining)), 1, MOST_SWEEPS))
    chain = _Chain(columns, leading, groups, rng)
    chain.run(sweeps + GROUP_SWEEPS * bool(len(groups)))
    while True:
        chain.run(sweeps)
        yield [column.values[donors] for column, donors in zip(columns, chain.donors, strict=True)]


class _Equation(NamedTuple):
    """How one column is predicted. The masks choose curves."""

    predictors: list[int]
    their_curves: list[np.ndarray]
    curves: np.ndarray


class _Chain:
    def __init__(
        self, columns: list[Column], leading: list[int], groups: Any, rng: np.random.Generator
    ) -> None:
        self.rng, self.groups, self.gaps = rng, groups, [column.gaps for column in columns]
        self.terms = [terms_of(column) for column in columns]
        self.donors = [np.empty(0, int) for _ in columns]
        incomplete = [place for place, gaps in enumerate(self.gaps) if gaps.any()]
        for place in incomplete:
            gaps = self.gaps[place]
            self._fill(place, rng.choice(np.flatnonzero(~gaps), gaps.sum()))
        varying = [place for place in incomplete if self.terms[place].straight.size]
        self.equations = {place: self._equation(place, leading) for place in varying}

    def run(self, sweeps: int) -> None:
        for place in [*self.equations] * sweeps:
            self._fill(place, self._draw_donors(place))

    def _fill(self, place: int, donors: np.ndarray) -> None:
        self.donors[place] = donors
        for terms in self.terms[place]:
            terms[self.gaps[place]] = terms[donors]

    def _equation(self, place: int, leading: list[int]) -> _Equation:
        straight, curves = self.terms[place]
        closeness = np.array([np.abs(straight.T @ t.straight).max(initial=0) for t in self.terms])
        closeness[leading] = np.inf
        ranked = np.argsort(-closeness, kind="stable")
        predictors = ranked[ranked != place][
            : np.clip(len(straight) // 5, 1, MOST_PREDICTORS)
        ].tolist()
        followed = [self._plain_curves(place, other) for other in predictors]
        return _Equation(
            predictors,
            their_curves=[self._plain_curves(other, place) for other in predictors],
            curves=np.any([np.zeros(curves.shape[1]), *followed], axis=0),
        )

    def _plain_curves(self, curved: int, follower: int) -> np.ndarray:
        """Judged on seen cells alone. On drawn ones, a chance curve would confirm itself."""
        seen = ~(self.gaps[curved] | self.gaps[follower])
        straight, curves = (terms[seen] for terms in self.terms[curved])
        both = np.hstack([curves, self.terms[follower].straight[seen]])
        curves, left = np.hsplit(residuals(with_intercept(straight), both), [curves.shape[1]])
        return np.any((curves.T @ left) ** 2 > PLAIN_Z**2 * ((curves**2).T @ left**2) + 1e-6, 1)

    def _chosen_terms(self, place: int, curves: np.ndarray) -> np.ndarray:
        terms = self.terms[place]
        return np.hstack([terms.straight, terms.curves[:, curves]])

    def _draw_donors(self, place: int) -> np.ndarray:
        gaps, seen = self.gaps[place], np.flatnonzero(~self.gaps[place])
        predictors, their_curves, curves = self.equations[place]
        inputs = with_intercept(*map(self._chosen_terms, predictors, their_curves))
        own = self._chosen_terms(place, curves)
        mates = [_others_means(np.hstack([own, inputs[:, 1:]]), kind) for kind in self.groups]
        inputs = np.hstack([inputs, *mates])
        known, targets = inputs[seen], own[seen]
        expected = known @ least_squares(known, targets, ridge=1)
        # A Bayesian bootstrap draws the slopes, or the imputations would agree too well.
        weights = self.rng.exponential(size=len(seen))
        drawn = inputs[gaps] @ least_squares(known, targets, weights, ridge=1)
        axes = np.linalg.eigh(expected.T @ expected)[1][:, -MATCHED_AXES:]
        # The jitter chooses at random among the many donors that tie.
        jitter = 1e-6 * self.rng.normal(size=(len(gaps), axes.shape[1]))
        count = min(DONORS, len(seen))
        from scipy.spatial import KDTree  # slow to import, and only gaps need it

        tree = KDTree(expected @ axes + jitter[seen])
        near = tree.query(drawn @ axes + jitter[gaps], range(1, count + 1))[1]
        return seen[near[np.arange(len(near)), self.rng.integers(count, size=len(near))]]


def _others_means(terms: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Of the other rows in each row's group."""
    sizes = np.bincount(groups)[groups, None]
    others = terms - less_group_means(terms.T, groups).T * sizes / np.maximum(sizes - 1, 1)
    return others * (sizes > 1)
