"""Effects despite a hidden confounder: by an instrument, or through a front door."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.special import stdtrit

from blanketbench.core.table import Scale
from blanketbench.core.words import listed
from blanketbench.effects.fit import Fit, Scores, Target
from blanketbench.effects.intervals import Estimate, Moments, Pooled
from blanketbench.effects.roles import Route, identify
from blanketbench.effects.sample import Completion, Sample, as_number
from blanketbench.effects.standardisation import RegressionScores, regression_scores
from blanketbench.models.regression import Link

NOT_IDENTIFIED = "(not identified: no adjustment set, front door or instrument)"


class _Stacked(NamedTuple):
    """Several slopes on the same rows, so that their errors' covariance is known."""

    parts: list[RegressionScores]

    @property
    def population(self) -> np.ndarray:
        return self.parts[0].population

    def moments(self, chosen: np.ndarray) -> Moments:
        each = [part.moments(chosen) for part in self.parts]
        return Moments(*(np.concatenate(field) for field in list(zip(*each, strict=True))[:3]))


class _SlopesFit(Fit):
    def slope(
        self, table: Completion, cause: int, on: int, held: Sequence[int]
    ) -> RegressionScores:
        """Of a straight line, since only those can be multiplied and divided."""
        values = self.outcome.copy()
        if on != self.sample.leading[0]:
            values[self.rows] = as_number(table.column(on))
        column = self.sample.table.columns[cause]
        levels = column.levels if column.scale == Scale.BINARY else np.empty(0)
        return regression_scores(table, cause, held, levels, values)._replace(link=Link.IDENTITY)

    def turning_note(self) -> str:
        return ""

    def level_mean(self, level: int) -> Estimate:
        return Estimate()

    def ratio(self, contrast: int) -> Estimate:
        return Estimate()


class InstrumentFit(_SlopesFit):
    """Two-stage least squares: the instrument's slope on the outcome, over that on the exposure."""

    @property
    def method(self) -> str:
        return "instrument"

    @cached_property
    def scores(self) -> Sequence[Scores]:
        instrument, ends = self.target.route.columns[0], (self.sample.leading[0], self.cause)
        return [
            _Stacked([self.slope(table, instrument, end, self.held) for end in ends])
            for table in self.tables
        ]

    @property
    def strength(self) -> float:
        """The first stage's F statistic."""
        return float(self.pooled.values[1] ** 2 / self.pooled.covariance[1, 1])

    def contrast(self, pooled: Pooled) -> list[Estimate]:
        """By Anderson and Rubin's (1949) interval, which has no ends if the instrument is weak."""
        ratio, first_stage = np.divide(*pooled.values), pooled.values[1]
        error = pooled.combination(np.array([1, -ratio])).error / abs(first_stage)
        quantile = stdtrit(min(*pooled.freedom, *pooled.rows), 0.975)
        (c, b), (_, a) = np.outer(pooled.values, pooled.values) - quantile**2 * pooled.covariance
        if a <= 0:
            return [Estimate(ratio, -np.inf, np.inf, error)]
        margin = np.sqrt(max(b * b - a * c, 0))
        return [Estimate(ratio, (b - margin) / a, (b + margin) / a, error)]


class FrontDoorFit(_SlopesFit):
    """The effect on each mediator, times that mediator's on the outcome."""

    @property
    def method(self) -> str:
        return "front door"

    @cached_property
    def scores(self) -> Sequence[Scores]:
        outcome, steps = self.sample.leading[0], []
        for mediator, into, out_of in self.target.route.doors:
            steps += [(self.cause, mediator, into), (mediator, outcome, out_of)]
        return [_Stacked([self.slope(table, *step) for step in steps]) for table in self.tables]

    def contrast(self, pooled: Pooled) -> list[Estimate]:
        """By the delta method, under which each product counts twice."""
        partners = pooled.values.reshape(-1, 2)[:, ::-1].ravel()
        twice = pooled.combination(partners)
        effect, margin = twice.effect / 2, twice.high - twice.effect
        return [Estimate(effect, effect - margin, effect + margin, twice.error)]


class Unidentified(_SlopesFit):
    """No figure, since any would be confounded."""

    @property
    def method(self) -> str:
        return "not identified"

    def contrast(self, pooled: Pooled) -> list[Estimate]:
        return [Estimate()] * len(pooled.values)


def fit_by_route(sample: Sample, target: Target, adjusted: Sequence[int]) -> Fit | None:
    """None where a column on the route has several levels, and so no one slope."""
    ends = [
        target.cause,
        *target.route.columns[:1],
        *(door.mediator for door in target.route.doors),
    ]
    is_nominal = any(sample.table.columns[end].scale == Scale.NOMINAL for end in ends)
    if is_nominal or len(target.contrasts.words) > 1 or sample.horizon is not None:
        return None
    return (FrontDoorFit if target.route.doors else InstrumentFit)(sample, target, adjusted)


class UnderGraph(NamedTuple):
    """An effect under the user's own graph."""

    fit: Fit | None
    words: str  # what it adjusts for, or why there is no fit
    is_confounded: bool = False

    def columns(self, contrast: int) -> dict[str, float | str]:
        without_fit = Estimate() if self.words else Estimate(0.0, 0.0, 0.0)
        estimate = self.fit.estimates[contrast] if self.fit else without_fit
        return {**estimate.as_columns("dag_effect"), "dag_adjust_for": self.words}


def under_graph(
    users: nx.DiGraph, sample: Sample, target: Target, fit: Callable[[tuple[int, ...]], Fit]
) -> UnderGraph:
    """`fit` estimates it for an adjustment set."""
    cause, outcome, names = target.cause, sample.leading[0], sample.table.names
    if cause not in users or not nx.has_path(users, cause, outcome):
        return UnderGraph(None, "" if cause in users else "(not in your graph)")
    found = identify(users, cause, outcome, {*users} & {*range(len(names))})
    held = ", ".join(names[place] for place in found.adjusted) if found else ""
    if found and found.route == Route():
        return UnderGraph(fit(found.adjusted), held)
    fitted = found and fit_by_route(sample, target._replace(route=found.route), found.adjusted)
    if not (found and fitted):
        return UnderGraph(None, NOT_IDENTIFIED, is_confounded=True)
    through = [door.mediator for door in found.route.doors] or found.route.columns
    words = f"(by the {fitted.method} {listed(names[place] for place in through)}) {held}"
    return UnderGraph(fitted, words.strip(), is_confounded=True)
