"""Effects despite a hidden confounder: by an instrument, or through a front door."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.special import stdtrit

from blanketbench.core.table import Scale, Table
from blanketbench.core.words import listed
from blanketbench.effects.fit import Fit, Scores, Target
from blanketbench.effects.intervals import Estimate, Moments, Pooled
from blanketbench.effects.linear import LinearScores
from blanketbench.effects.roles import Identified, Route, identify
from blanketbench.effects.sample import Completion, Sample, as_number
from blanketbench.effects.standardisation import regression_scores

NOT_IDENTIFIED = "(not identified: no adjustment set, front door or instrument)"


class _Stacked(NamedTuple):
    """Several slopes on the same rows, so that their errors' covariance is known."""

    parts: list[LinearScores]

    @property
    def population(self) -> np.ndarray:
        return self.parts[0].population

    def moments(self, chosen: np.ndarray) -> Moments:
        each = [part.moments(chosen) for part in self.parts]
        return Moments(*(np.concatenate(field) for field in list(zip(*each, strict=True))[:3]))


class _SlopesFit(Fit):
    def slopes(
        self, table: Completion, cause: int, ends: Sequence[int], held: Sequence[int]
    ) -> LinearScores:
        """Of straight lines, since only those can be multiplied and divided."""
        values, column = np.zeros(len(self.rows)), self.sample.table.columns[cause]
        values[self.rows], *others = (as_number(table.column(end)) for end in ends)
        levels = column.levels if column.scale == Scale.BINARY else np.empty(0)
        return regression_scores(table, cause, held, levels, values).linear(*others)

    def turning_note(self) -> str:
        return ""


class InstrumentFit(_SlopesFit):
    """Two-stage least squares: the instrument's slope on the outcome, over that on the exposure."""

    @property
    def method(self) -> str:
        return "instrument"

    @cached_property
    def scores(self) -> Sequence[Scores]:
        instrument, ends = self.target.route.columns[0], (self.sample.leading[0], self.cause)
        return [self.slopes(table, instrument, ends, self.held) for table in self.tables]

    @property
    def strength(self) -> float:
        """The first stage's F statistic."""
        return float(self.pooled.values[1] ** 2 / self.pooled.covariance[1, 1])

    def contrast(self, pooled: Pooled) -> list[Estimate]:
        """By Anderson and Rubin's (1949) interval, which has no ends if the instrument is weak."""
        if not abs(pooled.values[1]) > 1e-12 * abs(pooled.values[0]):
            return [Estimate()]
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
            steps += [(self.cause, [mediator], into), (mediator, [outcome], out_of)]
        return [_Stacked([self.slopes(table, *step) for step in steps]) for table in self.tables]

    def contrast(self, pooled: Pooled) -> list[Estimate]:
        """By the delta method, under which each product counts twice."""
        partners = pooled.values.reshape(-1, 2)[:, ::-1].ravel()
        twice = pooled.combination(partners)
        effect, margin = twice.effect / 2, twice.high - twice.effect
        return [Estimate(effect, effect - margin, effect + margin, twice.error)]


class UnderGraph(NamedTuple):
    """An effect under the user's own graph."""

    fit: Fit | None
    words: str  # what it adjusts for, or why there is no fit
    is_confounded: bool = False

    def columns(self, contrast: int) -> dict[str, float | str]:
        without_fit = Estimate() if self.words else Estimate(0.0, 0.0, 0.0)
        estimate = self.fit.estimates[contrast] if self.fit else without_fit
        return {**estimate.as_columns("dag_effect"), "dag_adjust_for": self.words}


def route_by_graph(
    users: nx.DiGraph, table: Table, cause: int, outcome: int, has_one_slope: bool
) -> Identified | str:
    """Or the words for why there is none. Only columns with one slope can lie on a route."""
    if cause not in users or not nx.has_path(users, cause, outcome):
        return "" if cause in users else "(not in your graph)"
    found = identify(users, cause, outcome, {*users} & {*range(len(table.columns))})
    if found and found.route != Route():
        ends = [cause, *found.route.columns[:1], *(door.mediator for door in found.route.doors)]
        if not has_one_slope or any(table.columns[end].scale == Scale.NOMINAL for end in ends):
            return NOT_IDENTIFIED
    return found or NOT_IDENTIFIED


def under_graph(
    users: nx.DiGraph, sample: Sample, target: Target, fit: Callable[[tuple[int, ...]], Fit]
) -> UnderGraph:
    """`fit` estimates it for an adjustment set."""
    names, has_one = sample.table.names, len(target.contrasts.words) == 1 and sample.horizon is None
    found = route_by_graph(users, sample.table, target.cause, sample.leading[0], has_one)
    if isinstance(found, str):
        return UnderGraph(None, found, is_confounded=found == NOT_IDENTIFIED)
    held, route = ", ".join(names[place] for place in found.adjusted), found.route
    if route == Route():
        return UnderGraph(fit(found.adjusted), held)
    kind = FrontDoorFit if route.doors else InstrumentFit
    fitted = kind(sample, target._replace(route=route), found.adjusted)
    through = [door.mediator for door in route.doors] or route.columns
    words = f"(by the {fitted.method} {listed(names[place] for place in through)}) {held}"
    return UnderGraph(fitted, words.strip(), is_confounded=True)
