"""An effect by one regression, averaged over the table's own rows.

It is quick, so it serves the table of all causes, and it can hold each group's level fixed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blanketbench.core.centring import less_group_means
from blanketbench.effects.intervals import Moments, effective_rows, steadied
from blanketbench.effects.sample import Completion
from blanketbench.effects.terms import Terms
from blanketbench.models.regression import (
    Link,
    fit_glm,
    information,
    least_squares,
    residuals,
    with_intercept,
)

PLAIN_Z, MOST_CHOSEN = 3.0, 12  # of the curves and products that join a regression
MOST_PRODUCTS = 100
RIDGE = 1e-4  # keeps a slope finite where a level decides the outcome outright
LONGEST_STEP = 2.0  # deviations; a whole unit may lie far beyond a narrow column's values
STRETCHES, CLEAR_TURN = 10, 0.3  # of a cause's values; of the outcome's range over them


class Turn(NamedTuple):
    value: float  # of the cause
    is_peak: bool


class RegressionScores(NamedTuple):
    outcome: np.ndarray
    cause: np.ndarray  # [row, contrast]: an indicator of each level, or the standardised number
    unit: float | None  # for a number: how far one of its own units moves its term
    held: Terms
    link: Link
    groups: np.ndarray | None
    population: np.ndarray  # each row's sampling weight

    def moments(self, chosen: np.ndarray) -> Moments:
        """Each contrast's effect, in the `chosen` rows."""
        if chosen.all():
            return _Regression(self).moments()
        fewer = self._replace(
            outcome=self.outcome[chosen],
            cause=self.cause[chosen],
            held=Terms(*(terms[chosen] for terms in self.held)),
            groups=None if self.groups is None else self.groups[..., chosen],
            population=self.population[chosen],
        )
        found, influence = _Regression(fewer).moments(), np.zeros(self.cause.shape).T
        influence[:, chosen] = found.influence
        return found._replace(influence=influence)

    def within(self, terms: np.ndarray) -> np.ndarray:
        return terms if self.groups is None else less_group_means(terms.T, self.groups).T

    def turning_point(self, values: np.ndarray, curves: np.ndarray) -> Turn | None:
        """Where the outcome plainly turns round as a number grows, which one slope would hide."""
        straight = with_intercept(self.within(np.hstack([self.cause, self.held.straight])))
        target, bent = self.within(self.outcome[:, None]), self.within(curves)
        if not _select(straight, bent, target):
            return None
        slopes = least_squares(np.hstack([bent, straight]), target[:, 0])
        line = np.hstack([curves, with_intercept(self.cause)]) @ slopes[: curves.shape[1] + 2]
        stretches = np.array_split(np.argsort(values, kind="stable"), STRETCHES)
        course = np.array([line[stretch].mean() for stretch in stretches])
        for place, is_peak in [(course.argmax(), True), (course.argmin(), False)]:
            if np.abs(course[[0, -1]] - course[place]).min() > CLEAR_TURN * np.ptp(course):
                return Turn(float(np.median(values[stretches[place]])), is_peak)
        return None


def regression_scores(
    table: Completion, cause: int, adjusted: Sequence[int], levels: np.ndarray, outcome: np.ndarray
) -> RegressionScores:
    values, groups = table.column(cause).values, table.sample.dependence.fixed_effects
    if len(levels):
        terms, unit = (values[:, None] == levels[1:]) * 1.0, None
    else:
        unit = 1 / (values.std() or 1.0)
        terms = (values[:, None] - values.mean()) * unit
    # Only a straight line can lose each group's level.
    link = Link.LOGIT if table.sample.is_binary and groups is None else Link.IDENTITY
    groups = None if groups is None else groups[..., table.rows]
    held, weights = table.terms(adjusted), table.sample.weights[table.rows]
    return RegressionScores(outcome[table.rows], terms, unit, held, link, groups, weights)


class _Regression:
    """On the cause, the covariates, and those of their curves and products that plainly matter.

    A curve matters if the cause or the outcome follows it (Belloni et al., 2014).
    """

    def __init__(self, scores: RegressionScores) -> None:
        self.scores, held = scores, scores.held
        self.target = scores.within(scores.outcome[:, None])[:, 0]
        ends = np.column_stack([scores.within(scores.cause), self.target])
        straight = with_intercept(scores.within(held.straight))
        curves = _select(straight, scores.within(held.curves), ends)
        self.held = with_intercept(held.straight, held.curves[:, curves])
        self.products = np.empty((2, 0), int)  # a term of the cause, and one of the covariates
        self._fit()
        # Within groups, a product would carry the few that change over to those that never do.
        count = scores.cause.shape[1] * held.straight.shape[1] if scores.groups is None else 0
        if 0 < count <= MOST_PRODUCTS:
            pairs = np.indices([scores.cause.shape[1], held.straight.shape[1]]).reshape(2, -1)
            products = scores.within(scores.cause[:, pairs[0]] * held.straight[:, pairs[1]])
            root = np.sqrt(self.rates + 1e-9)[:, None]
            if chosen := _select(self.inputs * root, products * root, self.misses[:, None] / root):
                self.products = pairs[:, chosen]
                self._fit()

    def _terms(self, cause: np.ndarray) -> np.ndarray:
        products = cause[:, self.products[0]] * self.scores.held.straight[:, self.products[1]]
        return np.hstack([cause, self.held, products])

    def _fit(self) -> None:
        link, self.inputs = self.scores.link, self.scores.within(self._terms(self.scores.cause))
        self.slopes = fit_glm(self.inputs, self.target, link, self.scores.population, RIDGE)
        line = self.inputs @ self.slopes
        self.misses, self.rates = self.target - link.mean(line), link.rate(line)

    def moments(self) -> Moments:
        scores, link, weights = self.scores, self.scores.link, self.scores.population
        bread = np.linalg.inv(information(self.inputs, weights * self.rates, RIDGE))
        by_row, shares = weights[:, None] * self.inputs @ bread, weights / weights.sum()
        leverage = np.sum(by_row * self.inputs, axis=1) * self.rates
        misses = self.misses / np.maximum(1 - leverage, 1 / len(shares))  # by the jackknife
        values, influence = [], []
        for contrast in range(scores.cause.shape[1]):
            before, after, units = self._moved(contrast)
            low, high = before @ self.slopes, after @ self.slopes
            changes = (link.mean(high) - link.mean(low)) / units
            gradient = (shares * link.rate(high) @ after - shares * link.rate(low) @ before) / units
            values.append(shares @ changes)
            influence.append(by_row @ gradient * misses + shares * (changes - values[-1]))
        variance = np.sum(np.square(influence), axis=1)
        return Moments(np.array(values), np.array(influence), *self._support(variance))

    def _moved(self, contrast: int) -> tuple[np.ndarray, np.ndarray, float]:
        """The terms before and after a contrast, and the units that lie between them."""
        cause, unit = self.scores.cause, self.scores.unit
        before, step = cause * (unit is not None), min(unit or 1, LONGEST_STEP)
        after = before + step * (np.arange(cause.shape[1]) == contrast)
        return self._terms(before), self._terms(after), step / (unit or 1)

    def _support(self, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows that each contrast rests on, and its variance with typical rows beside them."""
        scores = self.scores
        if scores.unit is not None:
            return effective_rows(scores.cause.T**2), variance
        is_at = np.column_stack([1 - scores.cause.sum(axis=1), scores.cause])
        counts = np.maximum(is_at.sum(axis=0), 1)
        telling, noise = counts - 1, self.misses.var()
        if np.isin(scores.outcome, [0, 1]).all():
            events = scores.outcome @ is_at
            telling = np.minimum(events, counts - events)
        typical = noise * (1 / counts[0] + 1 / counts[1:])
        least = steadied(variance, typical, np.minimum(telling[0], telling[1:]))
        return np.minimum(counts[0], counts[1:]), least


def _select(inputs: np.ndarray, candidates: np.ndarray, targets: np.ndarray) -> list[int]:
    """Forward selection of the candidates that plainly add to `inputs`, for any of the targets."""
    if not candidates.shape[1]:
        return []
    left, targets = np.hsplit(
        residuals(inputs, np.hstack([candidates, targets])), [candidates.shape[1]]
    )
    is_new, chosen = np.sum(left**2, axis=0) > 1e-6 * np.sum(candidates**2, axis=0), list[int]()
    while len(chosen) < min(MOST_CHOSEN, (len(inputs) - inputs.shape[1]) // 10):
        noise = np.outer(np.sum(left**2, axis=0), np.mean(targets**2, axis=0))
        merits = np.max((left.T @ targets) ** 2 / (noise + 1e-12), axis=1) * is_new
        if merits.max() < PLAIN_Z**2:
            break
        chosen.append(int(merits.argmax()))
        is_new[chosen[-1]], taken = False, left[:, chosen[-1:]]
        taken = taken / np.linalg.norm(taken)
        left, targets = (part - taken * (taken.T @ part) for part in (left, targets))
    return chosen
