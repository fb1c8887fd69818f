"""Each column as a few regression terms, on the scale where its dependences are straightest."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.table import Column, Scale
from blanketbench.models.constants import (
    CLEAR_GAIN,
    DOMINANT_SHARE,
    FEW_TIES,
    NEAR_NORMAL,
    NEARLY_EXACT,
    NEIGHBOURS,
    OUTLYING,
    ROWS_A_LEVEL,
    UNORDERED_GAIN,
    UNORDERED_SHARE,
    WAVES,
)
from blanketbench.models.regression import residuals

SCORES, PLAIN = 0, 1  # among a column's scales; a positive one's logarithm comes third
DEPENDENT = 1e-4  # of a term's size; what is left after the earlier terms is then rounding


class Coding(NamedTuple):
    codes: np.ndarray  # each row's level, or -1 in a gap
    basis: np.ndarray  # [term, level], orthonormal and centred over the rows
    straight: int  # so many first terms always come together; the others are optional curves
    is_category: bool  # as a child it has a chance for each level, and not a mean
    ranks: np.ndarray  # a score for each level that rises with it; all 0 if they have no order
    has_density: bool = False

    @property
    def levels(self) -> int:
        return self.basis.shape[1]


class Levels:
    """A column's distinct values, and the scales that they could be put on."""

    def __init__(self, column: Column) -> None:
        known = ~column.gaps
        self.codes = np.full(len(known), -1, np.int32)
        self.values, self.codes[known], self.counts = np.unique(
            column.values[known], return_inverse=True, return_counts=True
        )
        self.shares = self.counts / max(known.sum(), 1)
        self.is_ordered = column.scale != Scale.NOMINAL and len(self.values) > 2
        self.is_few = len(self.values) <= MOST_NUMBERED_CATEGORIES
        self.has_density = self.is_ordered and bool(self.shares @ self.shares < FEW_TIES)

    def by_row(self, terms: np.ndarray) -> np.ndarray:
        """`terms[term, level]` for each row, with 0 in a gap."""
        return np.column_stack([terms, np.zeros(len(terms))]).take(self.codes, axis=1)

    @cached_property
    def scales(self) -> np.ndarray:
        """`[scale, level]`, standardised. A plain scale that is nearly normal is the only one."""
        scores = ndtri(self.shares.cumsum() - self.shares / 2)
        options = [scores, self.values / np.abs(self.values).max()]
        if self.values[0] > 0 and not self.is_few:
            options.append(np.log(self.values))
        centred = np.array(options) - (np.array(options) @ self.shares)[:, None]
        scales = centred / np.sqrt(centred**2 @ self.shares + 1e-300)[:, None]
        misfits = self.counts.sum() * (1 - (scales[1:] @ (scales[0] * self.shares)) ** 2)
        if misfits.min() < NEAR_NORMAL:
            return scales[None, 1 + np.argmax(misfits < NEAR_NORMAL)]
        return scales

    @property
    def has_outliers(self) -> bool:
        return self.scales[PLAIN] @ (self.scales[SCORES] * self.shares) < OUTLYING

    def orthonormal(self, terms: np.ndarray) -> np.ndarray:
        """Centred and in the same order, less those that add nothing."""
        root, kept = np.sqrt(self.shares), np.ones((1, len(self.shares)))
        stacked = np.vstack([kept, terms])[: len(root)] * root
        rotation, triangle = np.linalg.qr(stacked.T)
        diagonal = triangle.diagonal()
        is_new = np.abs(diagonal) > DEPENDENT * np.linalg.norm(stacked, axis=1)
        return ((rotation * np.sign(diagonal)).T / root)[is_new][1:]

    @cached_property
    def as_category(self) -> Coding:
        """Commonest level first, so that neither spelling nor order changes a result."""
        if len(self.values) < 2:
            return Coding(np.zeros_like(self.codes), np.zeros((0, 1)), 0, True, np.zeros(1))
        most = max(3, self.counts.sum() // ROWS_A_LEVEL)
        by_count = np.argsort(-self.counts, kind="stable")
        place = np.minimum(np.argsort(by_count), most - 1)
        basis = self.orthonormal(place == np.arange(place.max())[:, None])
        codes = np.append(place, -1).astype(np.int32)[self.codes]
        ranks = by_count[:most] * float(self.is_ordered or len(self.values) == 2)
        return Coding(codes, basis[:, by_count[:most]], len(basis), True, ranks)

    def as_number(self, scale: int, curves: int) -> Coding:
        """A child may follow its parent's plain values, whatever scale the parent itself is on."""
        smooth = np.clip(self.scales[0], -3, 3)
        others = np.delete(self.scales[:2], scale, axis=0) if scale < 2 else self.scales[1:2]
        orders = np.arange(1, min(WAVES, curves) + 1)[:, None]
        waves = np.cos(np.pi * ndtr(smooth / 1.5) * orders)
        if len(others) and not self.is_few:
            terms = np.vstack([self.scales[scale], others, waves[1:2], waves[:1], waves[2:]])
        else:
            terms = np.vstack([self.scales[scale], smooth**2, waves])
        basis = self.orthonormal(terms[: 1 + curves])
        return Coding(self.codes, basis, 1, False, basis[0], self.has_density)


def code_columns(columns: list[Column], curves: int = WAVES + 1) -> list[Coding]:
    every = [Levels(column) for column in columns]
    first_guess = list(map(_first_guess, every))
    terms = np.vstack(first_guess)
    owners = np.repeat(np.arange(len(every)), list(map(len, first_guess)))
    numbers = [
        column
        for column, levels in enumerate(every)
        if levels.is_ordered and not _acts_unordered(levels, terms, owners != column)
    ]
    choices = {}
    for column in (column for column in numbers if len(every[column].scales) > 1):
        links = np.bincount(owners, (terms @ first_guess[column][0]) ** 2, len(every))
        nearest = [n for n in np.argsort(-links, kind="stable") if n != column][:NEIGHBOURS]
        inputs = [
            every[n].by_row(every[n].scales) if every[n].is_ordered else first_guess[n]
            for n in nearest
        ]
        choices[column] = _best_scale(every[column], np.vstack([np.ones(terms.shape[1]), *inputs]))
    chosen = dict.fromkeys(numbers, SCORES) | choices
    return [
        levels.as_number(chosen[column], curves) if column in chosen else levels.as_category
        for column, levels in enumerate(every)
    ]


def unordered_columns(columns: list[Column], asked: Iterable[int] | None = None) -> set[int]:
    """Among the columns of a few numbers, those that are better taken as categories."""
    places = range(len(columns)) if asked is None else asked
    few = [place for place in places if 2 < len(columns[place].levels) <= MOST_NUMBERED_CATEGORIES]
    if not few:
        return set()
    every = [Levels(column) for column in columns]
    guesses = list(map(_first_guess, every))
    terms, owners = np.vstack(guesses), np.repeat(np.arange(len(every)), list(map(len, guesses)))
    return {place for place in few if _acts_unordered(every[place], terms, owners != place)}


def _first_guess(levels: Levels) -> np.ndarray:
    if levels.is_ordered:
        return levels.by_row(levels.scales[:1])
    coding = levels.as_category
    return np.where(coding.codes < 0, 0.0, coding.basis[:, coding.codes])


def _acts_unordered(levels: Levels, terms: np.ndarray, others: np.ndarray) -> bool:
    """Numbered categories look like ratings, until another column follows their odd levels."""
    if not levels.is_few:
        return False
    if levels.shares.max() > DOMINANT_SHARE:
        return True
    basis = levels.orthonormal(np.vstack([levels.scales[0], np.eye(len(levels.values))]))
    gains = (levels.by_row(basis) @ terms.T)[:, others] ** 2 / (2 * levels.counts.sum())
    straight, bent = gains[0].max(initial=0), gains[1:].sum(axis=0).max(initial=0)
    return bent > max(UNORDERED_GAIN, UNORDERED_SHARE * straight)


def _best_scale(levels: Levels, inputs: np.ndarray) -> int:
    """The one that `inputs` predict best, by a straight line."""
    known = levels.codes >= 0
    targets = levels.scales[:, levels.codes[known]]
    unexplained = residuals(inputs[:, known].T, targets.T).var(axis=0) + 1e-12
    if levels.has_outliers and unexplained[PLAIN] > NEARLY_EXACT:
        unexplained[PLAIN] = np.inf
    gains = -known.sum() / 2 * np.log(unexplained)
    gains[SCORES] += CLEAR_GAIN
    return int(gains.argmax())
