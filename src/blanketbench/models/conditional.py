"""A column given some others, fitted so that it can be asked about rows that it has not seen.

The terms are the family model's straight lines, curves and products, and among few inputs, bumps.
A search keeps only the terms that plainly pay. A prediction gains from all of them, so each group
of terms is shrunk instead, as far as its evidence says (MacKay, 1992).
Values are `[column, row]`, of all the table's columns, with no gap among the inputs.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import ndtr, ndtri

from blanketbench.core.table import Column, Scale
from blanketbench.models.coding import code_columns
from blanketbench.models.constants import NEARLY_EXACT
from blanketbench.models.family import CURVED, CategoryFit, FamilyModel
from blanketbench.models.regression import residuals
from blanketbench.models.smooth import PAIRED_WAVES, WAVES

MOST_PAIRED = 10  # inputs; those after them have no products
MOST_JOINED = 6  # among more inputs, no two rows are near enough for a bump to span them
BUMPS = {1.5: 400, 6.0: 100}  # a narrow kind and a wide one: the squared width, and how many
STEPS = 12  # of the search for the groups' variances, which hardly move after that
LIKE_ITS_KIND = 0.25  # the terms that a group is imagined to have of the usual size
MARGIN = 0.5  # deviations past the values seen, up to which a straight line goes on
POINTS = (np.arange(40) + 0.5) / 40  # quantiles, over which residuals are averaged


def has_chances(column: Column) -> bool:
    """Whether it is predicted level by level. A rating in numbers has a mean instead."""
    return column.scale in (Scale.BINARY, Scale.NOMINAL) or bool(column.labels)


class Terms:
    """Those of one input."""

    def __init__(self, column: Column, seen: np.ndarray) -> None:
        self.levels, counts = np.unique(seen, return_counts=True)
        self.is_unordered = column.scale in (Scale.BINARY, Scale.NOMINAL)
        self.commonest = self.levels[np.argsort(-counts, kind="stable")]
        self.scores = ndtri((counts.cumsum() - counts / 2) / len(seen))
        self.centre, self.spread = seen.mean(), seen.std() or 1.0
        self.means = [0.0, 0.0]
        self.means = [part.mean(axis=0) for part in self.of(seen)]

    def beyond(self, values: np.ndarray) -> np.ndarray:
        """How far each lies outside those that were seen, in their standard deviations."""
        return np.abs(values - values.clip(*self.levels[[0, -1]])) / self.spread

    def of(self, values: np.ndarray) -> list[np.ndarray]:
        """The straight terms and the curves, each `[row, term]` and centred."""
        if self.is_unordered:
            parts = [2.0 * (values[:, None] == self.commonest), np.empty((len(values), 0))]
        else:
            ends = self.levels[[0, -1]] + np.array([-1, 1]) * MARGIN * self.spread
            plain = (values.clip(*ends) - self.centre) / self.spread
            scores = np.interp(values, self.levels, self.scores)
            orders = np.arange(1, min(WAVES, len(self.levels) - 1) + 1)
            waves = np.cos(np.pi * ndtr(scores / 1.3)[:, None] * orders) / orders
            parts = [plain[:, None], np.c_[waves, scores / 2]]
        return [part - mean for part, mean in zip(parts, self.means, strict=True)]


class Bumps(NamedTuple):
    """A Gaussian process of all the inputs at once, by Nyström's approximation."""

    centres: np.ndarray
    width: float
    mixing: np.ndarray

    @classmethod
    def over(cls, points: np.ndarray) -> list[Self]:
        found = []
        for width, most in BUMPS.items():
            centres = points[:most]  # the rows are in random order
            sizes, axes = np.linalg.eigh(_nearness(centres, centres, width))
            found.append(cls(centres, width, (axes / np.sqrt(sizes.clip(1e-3)))[:, sizes > 1e-3]))
        return found

    def of(self, points: np.ndarray) -> np.ndarray:
        return _nearness(points, self.centres, self.width) @ self.mixing


def _nearness(points: np.ndarray, centres: np.ndarray, width: float) -> np.ndarray:
    sizes = np.sum(points**2, axis=1)[:, None] + np.sum(centres**2, axis=1)
    return np.exp((2 * points @ centres.T - sizes) / width)


class NumberGiven:
    """It is fitted on its plain values, or on their normal scores."""

    def __init__(
        self,
        columns: Sequence[Column],
        values: np.ndarray,
        target: int,
        inputs: Sequence[int],
        is_plain: bool,
    ) -> None:
        """`inputs` are in order of promise."""
        self.target, self.own = target, Terms(columns[target], values[target])
        self.terms = {place: Terms(columns[place], values[place]) for place in inputs}
        self.bumps = Bumps.over(self._numbers(values)) if 1 < len(inputs) <= MOST_JOINED else []
        self.is_plain, blocks = is_plain, self._blocks(values)
        scaled, design = self._to_scale(values[target]), np.hstack(blocks)
        self.level, self.centre = scaled.mean(), design.mean(axis=0)
        design -= self.centre
        kinds = [0, *[1, 2] * len(inputs), *[2] * len(self.bumps)]
        kinds += [3] * (len(blocks) - len(kinds))
        widths = [block.shape[1] for block in blocks]
        self.slopes, self.shape, self.variance = _shrunk(
            design, scaled - self.level, np.array(widths), np.array(kinds)
        )
        leverages = np.sum(design @ self.shape * design, axis=1) + 1 / len(design)
        self.left_out = (scaled - self.level - design @ self.slopes) / (1 - leverages + 1e-9)
        # The residuals' size by the prediction, as in a count. Stretches overlap, to be steady.
        line = self.level + design @ self.slopes
        parts = np.array_split(np.argsort(line, kind="stable"), max(int(len(line) ** (1 / 3)), 2))
        pairs = [np.r_[one, other] for one, other in pairwise(parts)]
        self.sizes = np.array([(line[at].mean(), np.abs(self.left_out[at]).mean()) for at in pairs])
        self.evened = self.left_out / self._noise_at(line)
        self.ties = {n: abs(np.mean(self.terms[n].of(values[n])[0][:, 0] * scaled)) for n in inputs}
        self.error = np.mean((values[target] - self._mean_at(scaled - self.left_out)) ** 2)

    def predict(self, values: np.ndarray) -> np.ndarray:
        """`[1, row]`: the mean."""
        return self._mean_at(self._line(values))[None]

    def interval(self, values: np.ndarray) -> np.ndarray:
        """`[end, row]`: where 95% of such rows lie, by the residuals of rows that were left out."""
        tail = max(0.025 - 1 / len(self.left_out), 0)  # a new row may be beyond all that were seen
        line, ends = self._line(values), np.quantile(self.evened, [tail, 1 - tail])
        inside = self._from_scale(line + ends[:, None] * self._noise_at(line))
        # Past the values seen, an input's line may go on, or stop.
        beyond = sum(self.ties[n] * terms.beyond(values[n]) for n, terms in self.terms.items())
        widened = inside + np.array([[-1], [1]]) * self.own.spread * beyond
        return widened.clip(0) if self.own.levels[0] >= 0 else widened

    def moved(self, before: np.ndarray, after: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Each row's value under other inputs. It keeps its own residual, in the local spread."""
        old, new = self._line(before), self._line(after)
        left = (self._to_scale(before[self.target]) - old) / self._noise_at(old)
        return self._from_scale(new + left * self._noise_at(new))

    def redrawn(self, rng: np.random.Generator) -> Self:
        """With other slopes, as plausible as these."""
        noise, other = self._root @ rng.standard_normal(len(self.slopes)), copy(self)
        other.slopes = self.slopes + noise
        return other

    @cached_property
    def _root(self) -> np.ndarray:
        return np.linalg.cholesky(self.variance * (self.shape + 1e-12 * np.eye(len(self.shape))))

    def _blocks(self, values: np.ndarray) -> list[np.ndarray]:
        parts = [terms.of(values[place]) for place, terms in self.terms.items()]
        leading = [np.hstack(own)[:, :PAIRED_WAVES] for own in parts[:MOST_PAIRED]]
        products = [
            (a[:, :, None] * b[:, None]).reshape(len(a), -1) for a, b in combinations(leading, 2)
        ]
        bumps = [own.of(self._numbers(values)) for own in self.bumps]
        singles = [part for own in parts for part in own]
        return [np.zeros((values.shape[1], 1)), *singles, *bumps, *products]

    def _numbers(self, values: np.ndarray) -> np.ndarray:
        return np.hstack([terms.of(values[place])[0] for place, terms in self.terms.items()])

    def _noise_at(self, line: np.ndarray) -> np.ndarray:
        return np.interp(line, *self.sizes.T) + 1e-9

    def _line(self, values: np.ndarray) -> np.ndarray:
        return self.level + (np.hstack(self._blocks(values)) - self.centre) @ self.slopes

    def _to_scale(self, values: np.ndarray) -> np.ndarray:
        if self.is_plain:
            return (values - self.own.centre) / self.own.spread
        return np.interp(values, self.own.levels, self.own.scores)

    def _from_scale(self, scaled: np.ndarray) -> np.ndarray:
        if self.is_plain:
            return scaled * self.own.spread + self.own.centre
        return np.interp(scaled, self.own.scores, self.own.levels)

    def _mean_at(self, line: np.ndarray) -> np.ndarray:
        noise = np.zeros(1) if self.is_plain else np.quantile(self.left_out, POINTS)
        return self._from_scale(line + noise[:, None]).mean(axis=0)


def _shrunk(
    design: np.ndarray, target: np.ndarray, widths: np.ndarray, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """The slopes; and their covariance, as a matrix and the noise's variance that scales it.

    A group's variance is drawn toward that of its kind, or few rows would single some out by luck.
    """
    owners, gram = np.repeat(np.arange(len(widths)), widths), design.T @ design
    priors, noise, products = 0.1**kinds, target.var() / 2 + 1e-9, design.T @ target
    for _ in range(STEPS):
        ridge = noise / priors[owners]
        shape = cho_solve(cho_factor(gram + np.diag(ridge)), np.eye(len(gram)))
        slopes, used = shape @ products, 1 - ridge * shape.diagonal()
        sizes, counts = (np.bincount(owners, one, len(widths)) for one in (slopes**2, used))
        usual = np.bincount(kinds, sizes) / (np.bincount(kinds, counts) + 1e-9)
        priors = (sizes + LIKE_ITS_KIND * usual[kinds]) / (counts + LIKE_ITS_KIND) + 1e-10
        left = np.sum((target - design @ slopes) ** 2)
        noise = left / max(len(target) - 1 - used.sum(), 1) + 1e-7
    return slopes, shape, noise


class CategoryGiven:
    """By the family model itself, with the new rows standing beside the table's at no weight."""

    def __init__(
        self, columns: Sequence[Column], values: np.ndarray, target: int, inputs: Sequence[int]
    ) -> None:
        # A family model needs two columns, even if neither is a parent.
        self.target, self.places, self.seen = target, [target, *(inputs or [target])], values
        own = [replace(columns[place], values=values[place]) for place in self.places]
        own[0] = replace(own[0], scale=Scale.NOMINAL)
        self.codings, self.weights = code_columns(own), np.ones(values.shape[1])
        codes = np.array([coding.codes for coding in self.codings])
        model = FamilyModel(self.codings, codes, np.ones((len(own),) * 2))
        self.parents = model.fitting(0, list(range(1, len(inputs) + 1)))
        self.levels = columns[target].levels

    def predict(self, values: np.ndarray) -> np.ndarray:
        """`[level, row]`: the chances."""
        codings = [
            coding._replace(codes=np.r_[coding.codes, coding.codes[self._nearest(place, values)]])
            for place, coding in zip(self.places, self.codings, strict=True)
        ]
        codes = np.array([coding.codes for coding in codings])
        model = FamilyModel(codings, codes, np.ones((len(codes),) * 2), CURVED)
        fit = model.fit(0, self.parents, np.r_[self.weights, np.zeros(values.shape[1])])
        assert isinstance(fit, CategoryFit)
        # Rare levels may share a state, and then share its chance by their counts.
        is_at = self.seen[self.target] == self.levels[:, None]
        counts = is_at @ np.eye(len(fit.chances))[self.codings[0].codes]
        return counts / counts.sum(axis=0) @ fit.chances[:, len(self.weights) :]

    def moved(self, before: np.ndarray, after: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        below = self.predict(after).cumsum(axis=0)[:-1]
        return self.levels[(rng.random(after.shape[1]) > below).sum(axis=0)]

    def redrawn(self, rng: np.random.Generator) -> Self:
        """By Rubin's (1981) Bayesian bootstrap."""
        other = copy(self)
        other.weights = rng.exponential(size=len(self.weights))
        return other

    def _nearest(self, place: int, values: np.ndarray) -> np.ndarray:
        """For each new row, one of the table's with the nearest value."""
        order = np.argsort(self.seen[place], kind="stable")
        seen = self.seen[place][order]
        return order[np.searchsorted((seen[1:] + seen[:-1]) / 2, np.nan_to_num(values[place]))]


Given = NumberGiven | CategoryGiven


def fit_given(
    columns: Sequence[Column], values: np.ndarray, target: int, inputs: Sequence[int]
) -> Given:
    """A number takes the scale that predicts left-out rows better."""
    if has_chances(columns[target]):
        return CategoryGiven(columns, values, target, inputs)
    fits = (NumberGiven(columns, values, target, inputs, is_plain) for is_plain in (True, False))
    return min(fits, key=lambda fit: fit.error)


def determining(
    columns: Sequence[Column], values: np.ndarray, target: int, others: Sequence[int]
) -> list[int]:
    """Those of the `others` that all but determine the target, or none if they do not."""

    def terms_of(places: Sequence[int]) -> np.ndarray:
        parts = (Terms(columns[place], values[place]).of(values[place]) for place in places)
        return np.hstack([np.ones((values.shape[1], 1)), *(np.hstack(own) for own in parts)])

    def is_determined(places: Sequence[int]) -> bool:
        inputs = terms_of(places)
        free = len(own) - np.linalg.matrix_rank(inputs.T @ inputs, hermitian=True)
        left = np.sum(residuals(inputs, own) ** 2) / max(free, 1)
        return 2 * free > len(own) and left < NEARLY_EXACT * np.sum(own.var(axis=0))

    own, needed = Terms(columns[target], values[target]).of(values[target])[0], list(others)
    if not is_determined(needed):
        return []
    for place in reversed(others):
        fewer = [other for other in needed if other != place]
        needed = fewer if is_determined(fewer) else needed
    return needed
