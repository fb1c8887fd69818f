"""The rows that effects are estimated on, with their gaps filled in as often as needed."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blanketbench.core.case import AllRows, Dependence
from blanketbench.core.seeds import derive_rng
from blanketbench.core.series import earlier_rows
from blanketbench.core.table import Column, Scale
from blanketbench.effects.imputation import MOST_IMPUTATIONS, imputations, imputations_needed
from blanketbench.effects.question import Question
from blanketbench.effects.survival import FollowUp, strata_of
from blanketbench.effects.terms import Basis, Terms, join_terms

LEAST_UNTOUCHED = 0.05  # of the rows; with fewer, only those whose outcome was set are left out


class Contrasts(NamedTuple):
    levels: np.ndarray  # the reference first; none for a number
    words: list[str]


def contrasts_of(cause: Column, acts_unordered: bool) -> Contrasts:
    """Against the lowest level, or the commonest if they have no order."""
    if cause.is_measurement or not (cause.labels or cause.scale == Scale.BINARY or acts_unordered):
        return Contrasts(np.empty(0), ["one unit"])
    reference = cause.levels[0]
    if cause.scale == Scale.NOMINAL:
        reference = cause.levels[np.bincount(cause.places()[~cause.gaps]).argmax()]
    others = cause.levels[cause.levels != reference]
    words = [f"{cause.label(level)} against {cause.label(reference)}" for level in others]
    return Contrasts(np.r_[reference, others], words)


def as_number(column: Column) -> np.ndarray:
    """Two levels become 0 and 1."""
    if column.scale != Scale.BINARY:
        return column.values
    return np.where(column.gaps, np.nan, column.values == column.levels[-1])


def scale_in_words(rows: AllRows, question: Question) -> str:
    outcome = rows.table.column(question.outcome or "")
    if question.horizon is not None:
        return f"the risk of the event at {outcome.name} = {question.horizon:,.6g}"
    if outcome.scale == Scale.BINARY:
        return f"the probability that {outcome.name} is {outcome.label(outcome.levels[-1])}"
    steps = ", in steps from {} to {}".format(*map(outcome.label, outcome.levels[[0, -1]]))
    return f"the mean of {outcome.name}{steps if outcome.labels else ''}"


class Sample:
    def __init__(
        self, rows: AllRows, leading: list[int], seed: int, horizon: float | None = None
    ) -> None:
        """`leading` are the outcome, and then any exposure."""
        self.source, self.leading, self.seed, self.horizon = rows, leading, seed, horizon
        self.table, self.dependence, self.design = rows.table, rows.dependence, rows.design
        self.weights = self.design_weights = (
            np.ones(self.table.rows) if self.design.weights is None else self.design.weights
        )
        fixed, clusters = self.dependence.fixed_effects, self.design.clusters
        groups = [clusters] * (clusters is not None) if fixed is None else np.atleast_2d(fixed)
        rng = derive_rng(seed, "imputation")
        self._imputations = imputations(self.table.columns, leading, groups, rng)
        self._fillings: list[list[np.ndarray]] = []
        self._terms: dict[int, Terms] = {}
        self._bases: dict[int, Basis] = {}
        column = self.table.columns[leading[0]]
        self.is_binary, self.outcome = column.scale == Scale.BINARY, as_number(column)
        if horizon is not None:
            self.outcome = self.follow_up.had_event(np.array([horizon]))[0]

    def take(self, rows: np.ndarray) -> "Sample":
        fewer = Sample(self.source.take(rows), self.leading, self.seed, self.horizon)
        fewer.weights = self.weights[rows]
        return fewer

    @cached_property
    def unabsorbed(self) -> "Sample":
        """Without the fixed effects, unless its lags need them."""
        plain = copy(self)
        plain.dependence = self.dependence if self.table.lags else Dependence()
        return plain

    @property
    def is_shuffleable(self) -> bool:
        """Into the folds of cross-fitting, which series and fixed effects cannot be."""
        return self.dependence.fixed_effects is None and self.dependence.steps is None

    @cached_property
    def follow_up(self) -> FollowUp:
        others = [place for place in range(len(self.table.columns)) if place != self.leading[0]]
        known = join_terms(map(self.known_terms, others), self.table.rows)
        terms = Terms(*map(np.nan_to_num, known))
        return FollowUp(self.design, terms, strata_of(self.table, self.leading[1:]))

    def untouched(self, allowed: Collection[int]) -> np.ndarray:
        """The rows in which an experiment set no other column, which could lie on a path."""
        was_set, rows = self.table.was_set, self.table.rows
        touched = [was_set[place] for place in was_set if place not in allowed]
        untouched = ~np.any([np.zeros(rows, bool), *touched], axis=0)
        if untouched.mean() > LEAST_UNTOUCHED:
            return untouched
        return ~was_set.get(self.leading[0], np.zeros(rows, bool))

    def outcome_after(self, steps: int) -> np.ndarray:
        """So many steps of time after each row; NaN where it is not known."""
        if self.dependence.steps is None:
            return self.outcome
        return np.append(self.outcome, np.nan)[earlier_rows(self.dependence.steps, -steps)]

    def completions(
        self, used: Sequence[int], rows: np.ndarray, most: int = MOST_IMPUTATIONS
    ) -> Iterator["Completion"]:
        """As many as the gaps of the `used` columns call for, in the chosen `rows`."""
        gaps = np.any([self.table.columns[place].gaps[rows] for place in used], axis=0)
        for number in range(min(imputations_needed(gaps), most)):
            if gaps.any() and number == len(self._fillings):
                self._fillings.append(next(self._imputations))
            yield Completion(self, rows, self._fillings[number] if gaps.any() else None)

    def basis(self, place: int) -> Basis:
        if place not in self._bases:
            self._bases[place] = Basis(self.table.columns[place])
        return self._bases[place]

    def known_terms(self, place: int) -> Terms:
        if place not in self._terms:
            self._terms[place] = self.basis(place)(self.table.columns[place].values)
        return self._terms[place]

    @cached_property
    def clusters(self) -> np.ndarray | None:
        """Rows whose errors go together: a group, copies of one row, or a stretch of a series."""
        if self.design.clusters is not None or self.dependence.blocks is None:
            return self.design.clusters
        blocks = np.unique(self.dependence.blocks, return_inverse=True)[1]
        return blocks // int(np.sqrt(len(blocks))) if blocks.max() + 1 == len(blocks) else blocks


class Completion(NamedTuple):
    """Some of a sample's rows, with one draw for each gap."""

    sample: Sample
    rows: np.ndarray  # a mask
    filling: list[np.ndarray] | None

    def column(self, place: int) -> Column:
        column = self.sample.table.columns[place]
        values = column.values.copy()
        if self.filling:
            values[column.gaps] = self.filling[place]
        return replace(column, values=values[self.rows])

    def terms(self, places: Sequence[int]) -> Terms:
        return join_terms(map(self._terms, places), self.rows.sum())

    def _terms(self, place: int) -> Terms:
        if self.filling and len(self.filling[place]):
            return self.sample.basis(place)(self.column(place).values)
        known = self.sample.known_terms(place)
        return known if self.rows.all() else Terms(*(terms[self.rows] for terms in known))
