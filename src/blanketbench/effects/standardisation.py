"""An effect by one regression, averaged over the table's own rows.

It is quick, so it serves the table of all causes. With fixed effects, `linear.py` fits it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.core.case import Dependence
from blanketbench.core.centring import less_group_means
from blanketbench.effects.intervals import Moments, effective_rows, steadied
from blanketbench.effects.linear import LinearScores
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
    ties: Dependence  # the fixed effects, with the clusters as its `blocks`
    population: np.ndarray  # each row's sampling weight

    def moments(self, chosen: np.ndarray) -> Moments:
        """Each contrast's effect, in the `chosen` rows."""
        if chosen.all():
            return _Regression(self).moments()
        fewer = self._replace(
            outcome=self.outcome[chosen],
            cause=self.cause[chosen],
            held=Terms(*(terms[chosen] for terms in self.held)),
            ties=self.ties.take(chosen),
            population=self.population[chosen],
        )
        found, influence = _Regression(fewer).moments(), np.zeros(self.cause.shape).T
        influence[:, chosen] = found.influence
        return found._replace(influence=influence)

    def within(self, terms: np.ndarray) -> np.ndarray:
        fixed = self.ties.fixed_effects
        return terms if fixed is None else less_group_means(terms.T, fixed).T

    def chosen_terms(self, *others: np.ndarray) -> np.ndarray:
        """The covariates, and the curves that the cause, the outcome or `others` plainly follow
        (Belloni et al., 2014)."""
        ends = self.within(np.column_stack([self.cause, self.outcome, *others]))
        straight, curves = map(self.within, self.held)
        if self.ties.fixed_effects is not None:  # what they absorb is only rounding
            curves[:, curves.std(axis=0) < 1e-6] = 0
        chosen = _select(with_intercept(straight), curves, ends, self.ties.blocks)
        return np.hstack([self.held.straight, self.held.curves[:, chosen]])

    def linear(self, *others: np.ndarray, has_curves: bool = True) -> LinearScores:
        """`others` are further outcomes."""
        held = self.chosen_terms(*others) if has_curves else self.held.straight
        outcomes, cause = np.column_stack([self.outcome, *others]), self.cause / (self.unit or 1)
        return LinearScores(outcomes, cause, held, self.ties, self.population)

    def turning_point(self, values: np.ndarray, curves: np.ndarray) -> Turn | None:
        """Where the outcome plainly turns round as a number grows, which one slope would hide."""
        straight = with_intercept(self.within(np.hstack([self.cause, self.held.straight])))
        target, bent = self.within(self.outcome[:, None]), self.within(curves)
        if not _select(straight, bent, target, self.ties.blocks):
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
    values, sample = table.column(cause).values, table.sample
    if len(levels):
        terms, unit = (values[:, None] == levels[1:]) * 1.0, None
    else:
        unit = 1 / (values.std() or 1.0)
        terms = (values[:, None] - values.mean()) * unit
    link = Link.LOGIT if sample.is_binary else Link.IDENTITY
    ties = sample.dependence._replace(blocks=sample.clusters).take(table.rows)
    held, weights = table.terms(adjusted), sample.weights[table.rows]
    return RegressionScores(outcome[table.rows], terms, unit, held, link, ties, weights)


class _Regression:
    """On the cause, the covariates, and those of their curves and products that plainly matter."""

    def __init__(self, scores: RegressionScores) -> None:
        self.scores, self.target, held = scores, scores.outcome, scores.held
        self.held = with_intercept(scores.chosen_terms())
        self.products = np.empty((2, 0), int)  # a term of the cause, and one of the covariates
        self._fit()
        if 0 < scores.cause.shape[1] * held.straight.shape[1] <= MOST_PRODUCTS:
            pairs = np.indices([scores.cause.shape[1], held.straight.shape[1]]).reshape(2, -1)
            products = scores.cause[:, pairs[0]] * held.straight[:, pairs[1]]
            root = np.sqrt(self.rates + 1e-9)[:, None]
            if chosen := _select(
                self.inputs * root, products * root, self.residuals[:, None] / root
            ):
                self.products = pairs[:, chosen]
                self._fit()

    def _terms(self, cause: np.ndarray) -> np.ndarray:
        products = cause[:, self.products[0]] * self.scores.held.straight[:, self.products[1]]
        return np.hstack([cause, self.held, products])

    def _fit(self) -> None:
        link, self.inputs = self.scores.link, self._terms(self.scores.cause)
        self.slopes = fit_glm(self.inputs, self.target, link, self.scores.population, RIDGE)
        line = self.inputs @ self.slopes
        self.residuals, self.rates = self.target - link.mean(line), link.rate(line)

    def moments(self) -> Moments:
        scores, link, weights = self.scores, self.scores.link, self.scores.population
        bread = np.linalg.inv(information(self.inputs, weights * self.rates, RIDGE))
        by_row, shares = weights[:, None] * self.inputs @ bread, weights / weights.sum()
        leverage = np.sum(by_row * self.inputs, axis=1) * self.rates
        residuals = self.residuals / np.maximum(1 - leverage, 1 / len(shares))  # by the jackknife
        values, influence = [], []
        for contrast in range(scores.cause.shape[1]):
            before, after, units = self._moved(contrast)
            low, high = before @ self.slopes, after @ self.slopes
            changes = (link.mean(high) - link.mean(low)) / units
            gradient = (shares * link.rate(high) @ after - shares * link.rate(low) @ before) / units
            values.append(shares @ changes)
            influence.append(by_row @ gradient * residuals + shares * (changes - values[-1]))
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
        telling, noise = counts - 1, self.residuals.var()
        if np.isin(scores.outcome, [0, 1]).all():
            events = scores.outcome @ is_at
            telling = np.minimum(events, counts - events)
        typical = noise * (1 / counts[0] + 1 / counts[1:])
        least = steadied(variance, typical, np.minimum(telling[0], telling[1:]))
        return np.minimum(counts[0], counts[1:]), least


def _select(
    inputs: np.ndarray,
    candidates: np.ndarray,
    targets: np.ndarray,
    clusters: np.ndarray | None = None,
) -> list[int]:
    """Forward selection of the candidates that plainly add to `inputs`, for any of the targets."""
    if not candidates.shape[1]:
        return []
    left, targets = np.hsplit(
        residuals(inputs, np.hstack([candidates, targets])), [candidates.shape[1]]
    )
    is_new, chosen = np.sum(left**2, axis=0) > 1e-6 * np.sum(candidates**2, axis=0), list[int]()
    while len(chosen) < min(MOST_CHOSEN, (len(inputs) - inputs.shape[1]) // 10):
        noise = np.outer(np.sum(left**2, axis=0), np.mean(targets**2, axis=0))
        for place, target in enumerate(targets.T if clusters is not None else ()):
            sums = pd.DataFrame(left * target[:, None]).groupby(clusters).sum()
            noise[:, place] = np.maximum(noise[:, place], sums.var() * len(sums))
        merits = np.max((left.T @ targets) ** 2 / (noise + 1e-12), axis=1) * is_new
        if merits.max() < PLAIN_Z**2:
            break
        chosen.append(int(merits.argmax()))
        is_new[chosen[-1]], taken = False, left[:, chosen[-1:]]
        taken = taken / np.linalg.norm(taken)
        left, targets = (part - taken * (taken.T @ part) for part in (left, targets))
    return chosen
