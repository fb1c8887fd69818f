"""The rows that effects are estimated on, with their gaps filled in as often as needed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blanketbench.core.case import Dependence
from blanketbench.core.seeds import derive_rng
from blanketbench.core.series import earlier_rows
from blanketbench.core.table import Column, Scale, Table
from blanketbench.effects.imputation import MOST_IMPUTATIONS, imputations, imputations_needed
from blanketbench.effects.terms import Basis, Terms, join_terms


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


class Sample:
    def __init__(self, table: Table, dependence: Dependence, leading: list[int], seed: int) -> None:
        """`leading` are the outcome, and then any exposure."""
        self.table, self.dependence, self.leading, self.seed = table, dependence, leading, seed
        column = table.columns[leading[0]]
        self.is_binary, self.outcome = column.scale == Scale.BINARY, column.values
        if self.is_binary:
            self.outcome = np.where(column.gaps, np.nan, column.values == column.levels[-1])
        self._imputations = imputations(table.columns, leading, derive_rng(seed, "imputation"))
        self._fillings: list[list[np.ndarray]] = []
        self._terms: dict[int, Terms] = {}
        self._bases: dict[int, Basis] = {}

    def take(self, rows: np.ndarray) -> "Sample":
        return Sample(self.table.take(rows), self.dependence.take(rows), self.leading, self.seed)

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
        if self.dependence.blocks is None:
            return None
        blocks = np.unique(self.dependence.blocks, return_inverse=True)[1]
        return blocks // int(np.sqrt(len(blocks))) if self.is_series else blocks

    @property
    def is_series(self) -> bool:
        blocks = self.dependence.blocks
        return blocks is not None and len(np.unique(blocks)) == len(blocks)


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
