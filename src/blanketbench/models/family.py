"""One model of a child given its parents, for columns of every scale."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blanketbench.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.models.coding import Coding
from blanketbench.models.kernels.category import fit_category
from blanketbench.models.kernels.number import fit_number
from blanketbench.models.kernels.terms import Design
from blanketbench.models.prior import occam_costs

_NO_CHANCES = np.empty((0, 0))


class NumberFit(NamedTuple):
    """A child's distribution in each row, on the scale of its first term."""

    coding: Coding
    mean: np.ndarray
    variance: float

    def log_density(self, codes: np.ndarray) -> np.ndarray:
        variance = self.variance + 1e-4  # or one near-copy would decide a whole comparison
        squares = (self.coding.basis[0, codes] - self.mean) ** 2
        return -(squares / variance + np.log(2 * np.pi * variance)) / 2

    def draw(self, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The nearest value that the column has."""
        scale = self.coding.basis[0]
        drawn = rng.normal(self.mean[rows], np.sqrt(self.variance))
        return np.searchsorted((scale[1:] + scale[:-1]) / 2, drawn)


class CategoryFit(NamedTuple):
    chances: np.ndarray  # [state, row]

    def log_density(self, codes: np.ndarray) -> np.ndarray:
        return np.log(self.chances[codes, np.arange(len(codes))] + 1e-4)

    def draw(self, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        below = self.chances[:-1, rows].cumsum(axis=0)
        return (rng.random(below.shape[1]) > below).sum(axis=0)


class FamilyModel:
    """`codes[column, row]` has no gaps. It may hold several completions of a table, side by side."""

    def __init__(self, codings: list[Coding], codes: np.ndarray, rows: float | None = None) -> None:
        """`rows` is how many independent rows the table is worth."""
        self.codings, self.rows = codings, rows or len(codings[0].codes)
        self.weights = np.full(codes.shape[1], self.rows / codes.shape[1])
        first = np.cumsum([0, *(len(coding.basis) for coding in codings)])
        self.design = Design(
            terms=np.empty((first[-1], codes.shape[1]), np.float32),
            first=first,
            straight=np.array([coding.straight for coding in codings]),
            codes=np.array(codes, np.int32, order="C"),
            states=np.array([_states(coding) for coding in codings]),
            has_density=np.array([coding.has_density for coding in codings]),
        )
        for column, own in enumerate(codes):
            self.set_codes(column, slice(None), own)
        self._residual = np.empty(codes.shape[1])

    @cached_property
    def occam(self) -> np.ndarray:
        return occam_costs(self.codings, self.rows)

    def set_codes(self, column: int, rows: np.ndarray | slice, codes: np.ndarray) -> None:
        design = self.design
        design.codes[column, rows] = codes
        terms = slice(design.first[column], design.first[column + 1])
        design.terms[terms, rows] = self.codings[column].basis.take(codes, axis=1)

    def evidence(self, child: int, parents: Sequence[int]) -> float:
        """The log marginal likelihood, less a constant of the child's."""
        inputs, occam = self._inputs(child, parents)
        if self.codings[child].is_category:
            return fit_category(self.design, child, inputs, self.weights, occam, _NO_CHANCES)
        return fit_number(self.design, child, inputs, self.weights, self._residual)[0] - occam

    def fit(self, child: int, parents: Sequence[int], rows: np.ndarray) -> NumberFit | CategoryFit:
        """Learn from the chosen `rows`, and describe them all."""
        coding, weights = self.codings[child], self.weights * rows
        inputs, occam = self._inputs(child, parents)
        if coding.is_category:
            chances = np.empty((coding.levels, len(weights)))
            fit_category(self.design, child, inputs, weights, occam, chances)
            return CategoryFit(chances)
        variance = fit_number(self.design, child, inputs, weights, self._residual)[1]
        values = self.design.terms[self.design.first[child]]
        return NumberFit(coding, values - self._residual, variance)

    def _inputs(self, child: int, parents: Sequence[int]) -> tuple[np.ndarray, float]:
        inputs = np.array(parents, np.int64)
        return inputs, sum(self.occam[child].take(inputs).tolist(), 0.0)


def _states(coding: Coding) -> int:
    return coding.levels if coding.is_category or coding.levels <= MOST_NUMBERED_CATEGORIES else 0
