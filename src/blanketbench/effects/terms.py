"""Columns as regression terms, on their own scales. Matrices here are `[row, term]`."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.table import Column, Scale

KNOTS = 0.2, 0.5, 0.8  # quantiles at which a curve may bend
FENCE = 1.5  # spans of the middle 98%; a normal value would be 9 deviations out
DEPENDENT = 1e-6  # of a term's size; what is left after the earlier terms is then rounding


class Terms(NamedTuple):
    straight: np.ndarray  # a number itself, or an indicator for each level but one
    curves: np.ndarray  # a model takes these only where the rows call for them


def join_terms(parts: Iterable[Terms], rows: int) -> Terms:
    nothing = np.empty((rows, 0))
    straight, curves = zip(Terms(nothing, nothing), *parts, strict=True)
    return Terms(np.hstack(straight), np.hstack(curves))


def fences(column: Column) -> tuple[float, float]:
    """A value outside these is extreme."""
    levels = column.levels
    if column.labels or len(levels) <= 3:
        return -np.inf, np.inf
    low, high = np.nanquantile(column.values, [0.01, 0.99], method="nearest")
    if min(np.sum(~column.gaps) // 100, high - low) == 0:  # too few values for those quantiles
        low, high = levels[[1, -2]]
    return low - FENCE * (high - low), high + FENCE * (high - low)


class Basis:
    """A column's standardised terms, as a function of its value."""

    def __init__(self, column: Column) -> None:
        known = column.values[~column.gaps]
        levels, counts = np.unique(known, return_counts=True)
        self.is_unordered = column.scale == Scale.NOMINAL or len(levels) <= 2
        if self.is_unordered:
            others = np.arange(len(levels)) != (counts.argmax() if len(levels) > 2 else 0)
            self.levels, shares = levels[others], counts[others] / len(known)
            self.centre, self.spread = shares, np.sqrt(shares * (1 - shares))
            return
        self.fences = fences(column)
        fenced = known.clip(*self.fences)
        self.centre, self.spread = fenced.mean(), fenced.std()
        is_few = len(levels) <= MOST_NUMBERED_CATEGORIES
        self.knots = levels[1:-1] if is_few else np.unique(np.quantile(known, KNOTS))
        self.to_curves = _orthonormalising(self._spline(known))[:, 2:]

    def __call__(self, values: np.ndarray) -> Terms:
        if self.is_unordered:
            indicators = (values[:, None] == self.levels) - self.centre
            return Terms(indicators / self.spread, np.empty((len(values), 0)))
        straight = (values[:, None] - self.centre) / self.spread
        return Terms(straight, self._spline(values) @ self.to_curves)

    def _spline(self, values: np.ndarray) -> np.ndarray:
        """It is flat beyond the fences, so that one wild cell cannot decide a curve."""
        fenced = values.clip(*self.fences)
        line = (fenced - self.centre) / self.spread
        hinges = np.maximum(fenced[:, None] - self.knots, 0) / self.spread
        return np.column_stack([np.ones(len(line)), line, line**2, hinges])


def terms_of(column: Column) -> Terms:
    return Basis(column)(column.values)


def _orthonormalising(terms: np.ndarray) -> np.ndarray:
    """The matrix that makes them orthonormal, in order, and drops those that add nothing."""
    gram, kept = terms.T @ terms / len(terms), list[np.ndarray]()
    for unit in np.eye(len(gram)):
        left = unit - sum((earlier @ gram @ unit) * earlier for earlier in kept)
        if (size := left @ gram @ left) > DEPENDENT * (unit @ gram @ unit):
            kept.append(left / np.sqrt(size))
    return np.transpose(kept)


def independent(terms: np.ndarray) -> np.ndarray:
    """Which of these centred, standardised terms add something to those before them."""
    sizes, diagonal = np.zeros(terms.shape[1]), np.diagonal(np.linalg.qr(terms, mode="r"))
    sizes[: len(diagonal)] = np.abs(diagonal)
    return sizes > 1e-4 * np.sqrt(len(terms))
