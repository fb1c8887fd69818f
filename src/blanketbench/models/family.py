"""One model of a child given its parents, for columns of every scale."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.models.coding import Coding
from blanketbench.models.constants import (
    CURVE_PENALTY,
    CURVED_PRODUCT_COST,
    FEWEST_ROWS,
    MOST_TERMS,
    PRODUCT_COST,
    ROWS_A_TERM,
    SMOOTH_UP_TO,
)
from blanketbench.models.kernels.category import fit_category
from blanketbench.models.kernels.number import fit_number
from blanketbench.models.kernels.terms import Design
from blanketbench.models.prior import occam_costs
from blanketbench.models.regression import residuals
from blanketbench.models.smooth import SmoothModel

_NO_CHANCES = np.empty((0, 0))


class Shape(NamedTuple):
    """How readily families are taken to be curved. The costs are in nats."""

    curve_penalty: float
    product_cost: float


STRAIGHT = Shape(np.inf, np.inf)
MOSTLY_STRAIGHT = Shape(CURVE_PENALTY, PRODUCT_COST)
CURVED = Shape(0.0, CURVED_PRODUCT_COST)


class NumberFit(NamedTuple):
    """A child's distribution in each row, on the scale of its first term."""

    coding: Coding
    mean: np.ndarray
    variance: float

    def log_density(self, codes: np.ndarray) -> np.ndarray:
        variance = self.variance + 1e-4  # or one near-copy would decide a whole comparison
        squares = (self.coding.basis[0, codes] - self.mean) ** 2
        return -(squares / variance + np.log(2 * np.pi * variance)) / 2

    def residuals(self, codes: np.ndarray) -> np.ndarray:
        return (self.coding.basis[:1, codes] - self.mean) / np.sqrt(self.variance)

    def draw(self, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The nearest value that the column has."""
        scale = self.coding.basis[0]
        drawn = rng.normal(self.mean[rows], np.sqrt(self.variance))
        return np.searchsorted((scale[1:] + scale[:-1]) / 2, drawn)


class CategoryFit(NamedTuple):
    chances: np.ndarray  # [state, row]

    def log_density(self, codes: np.ndarray) -> np.ndarray:
        return np.log(self.chances[codes, np.arange(len(codes))] + 1e-4)

    def residuals(self, codes: np.ndarray) -> np.ndarray:
        raw = (codes == np.arange(len(self.chances))[:, None]) - self.chances
        spread = raw.std(axis=1, keepdims=True) + 1e-9
        return raw / spread * np.sqrt(1 - 1 / len(raw))

    def draw(self, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        below = self.chances[:-1, rows].cumsum(axis=0)
        return (rng.random(below.shape[1]) > below).sum(axis=0)


class FamilyModel:
    """`codes[column, row]` has no gaps. It may hold several completions, side by side."""

    def __init__(
        self,
        codings: list[Coding],
        codes: np.ndarray,
        temperature: np.ndarray,
        shape: Shape = MOSTLY_STRAIGHT,
        was_set: Mapping[int, np.ndarray] = {},
    ) -> None:
        """`temperature[a, b]` is what the log likelihood of a link is divided by.

        `was_set[column]` are the rows whose value an experiment chose, and its parents did not.
        """
        usual = float(np.median(temperature[np.triu_indices(len(codes), 1)]))
        usual = min(usual, max(1, len(codings[0].codes) / FEWEST_ROWS))
        self.codings, self.rows = codings, len(codings[0].codes) / usual
        # A model that pools the rows beyond its own has more of them, and their correlations.
        self.counted_rows = self.rows
        self.correlations: np.ndarray | None = None
        self.temperature, self.relative_temperature = temperature, temperature / usual
        self.shape, self.was_set = shape, was_set
        self.imputations = codes.shape[1] // len(codings[0].codes)
        self.widths = [coding.straight for coding in codings]
        self.most_terms = int(np.clip(self.rows // ROWS_A_TERM, 3, MOST_TERMS))
        self.weights = np.full(codes.shape[1], self.rows / codes.shape[1])
        first = np.cumsum([0, *(len(coding.basis) for coding in codings)])
        self.design = Design(
            terms=np.empty((first[-1], codes.shape[1]), np.float32),
            first=first,
            straight=np.array([coding.straight for coding in codings]),
            codes=np.array(codes, np.int32, order="C"),
            states=np.array([_states(coding) for coding in codings]),
            has_density=np.array([coding.has_density for coding in codings]),
            curve_penalty=shape.curve_penalty,
            product_cost=shape.product_cost,
        )
        for column, row_codes in enumerate(codes):
            self.set_codes(column, slice(None), row_codes)
        self._smooth = None
        if shape == CURVED and self.rows <= SMOOTH_UP_TO and not was_set:
            self._smooth = SmoothModel(self.leading_terms().astype(float), self.rows)

    @cached_property
    def occam(self) -> np.ndarray:
        return occam_costs(self.codings, self.counted_rows)

    def prior_costs(self, odds: float) -> np.ndarray:
        """What each edge costs beyond its evidence, given the log odds against one."""
        return (self.occam + odds) * self.relative_temperature - self.occam

    def variant(self, temperature: np.ndarray, shape: Shape) -> "FamilyModel":
        return FamilyModel(self.codings, self.design.codes, temperature, shape, self.was_set)

    def centred(self, values: np.ndarray) -> np.ndarray:
        """`values[series, row]`, counted from where this model counts its terms."""
        return values - values.mean(axis=1, keepdims=True)

    def set_codes(self, column: int, rows: np.ndarray | slice, codes: np.ndarray) -> None:
        design = self.design
        design.codes[column, rows] = codes
        terms = slice(design.first[column], design.first[column + 1])
        design.terms[terms, rows] = self.codings[column].basis.take(codes, axis=1)

    def evidence(self, child: int, parents: Sequence[int]) -> float:
        """The log marginal likelihood, less a constant of the child's."""
        (inputs, occam), weights = self._inputs(child, parents), self._weights_of(child)
        if self.codings[child].is_category:
            return fit_category(self.design, child, inputs, weights, occam, _NO_CHANCES)
        evidence = (
            fit_number(self.design, child, inputs, weights, np.empty(len(weights)))[0] - occam
        )
        if self._smooth and len(inputs) and not self.design.states[[child, *inputs]].any():
            return float(np.logaddexp(evidence, self._smooth.evidence(child, inputs)))
        return evidence

    def fit(self, child: int, parents: Sequence[int], rows: np.ndarray) -> NumberFit | CategoryFit:
        """Learn from the chosen `rows`, and describe them all."""
        coding, weights = self.codings[child], self._weights_of(child) * rows
        inputs, occam = self._inputs(child, parents)
        if coding.is_category:
            chances = np.empty((coding.levels, len(weights)))
            fit_category(self.design, child, inputs, weights, occam, chances)
            return CategoryFit(chances)
        residual = np.empty(len(weights))
        variance = fit_number(self.design, child, inputs, weights, residual)[1]
        values = coding.basis[0].astype(np.float32)[self.design.codes[child]]
        return NumberFit(coding, values - residual, variance)

    def noise(self, child: int, parents: Sequence[int]) -> np.ndarray:
        """`[state, row]`: the standardised residuals, given as many of the parents as fit."""
        fit = self.fit(child, self.fitting(child, parents), np.ones(len(self.weights), bool))
        return fit.residuals(self.design.codes[child]) * (self._weights_of(child) > 0)

    def score_gains(self, child: int, parents: Sequence[int]) -> np.ndarray:
        """What each column would add to the family, with all its curves, by a score test."""
        design, noise = self.design, self.noise(child, parents).astype(np.float32)
        gains = np.sum((design.terms @ noise.T) ** 2, axis=1) * self.weights[0]
        gains /= 2 * len(self.weights)
        owners = np.repeat(np.arange(len(self.codings)), np.diff(design.first))
        is_curve = np.arange(len(owners)) >= (design.first[:-1] + design.straight)[owners]
        gains[is_curve] = np.maximum(gains[is_curve] - len(noise), 0)
        return np.bincount(owners, gains, len(self.codings))

    def trend(self, parent: int, child: int, others: Sequence[int]) -> float:
        """The partial correlation of their ranks."""
        ranks = [self.codings[end].ranks[self.design.codes[end]] for end in (parent, child)]
        held = np.vstack([np.ones(len(self.weights)), *map(self.straight_terms, others)])
        ends = residuals(held.T, self.centred(np.array(ranks)).T)
        products = ends.T @ ends
        return float(products[0, 1] / (np.sqrt(products[0, 0] * products[1, 1]) + 1e-9))

    def terms_of(self, column: int) -> np.ndarray:
        return self.design.terms[self.design.first[column] : self.design.first[column + 1]]

    def leading_terms(self) -> np.ndarray:
        """`[column, row]`: each one's first term. A constant has none, and gets a neighbour's."""
        return self.design.terms[np.minimum(self.design.first[:-1], len(self.design.terms) - 1)]

    def straight_terms(self, column: int) -> np.ndarray:
        return self.terms_of(column)[: self.widths[column]]

    def fits(self, parents: Sequence[int]) -> bool:
        """Whether the rows can bear so many terms."""
        return sum(self.widths[parent] for parent in parents) <= self.most_terms

    def fitting(self, child: int, parents: Sequence[int]) -> Sequence[int]:
        """As many of `parents` as fit, the strongest first."""
        if self.fits(parents):
            return parents
        merits = self.score_gains(child, ()) - self.occam[child]
        ranked = np.array(sorted(parents, key=lambda parent: -merits[parent]))
        return ranked[self.design.straight[ranked].cumsum() <= self.most_terms].tolist()

    def _weights_of(self, child: int) -> np.ndarray:
        if child not in self.was_set:
            return self.weights
        return self.weights * ~np.tile(self.was_set[child], self.imputations)

    def _inputs(self, child: int, parents: Sequence[int]) -> tuple[np.ndarray, float]:
        inputs = np.array(parents, np.int64)
        return inputs, sum(self.occam[child].take(inputs).tolist(), 0.0)


def _states(coding: Coding) -> int:
    return coding.levels if coding.is_category or coding.levels <= MOST_NUMBERED_CATEGORIES else 0
