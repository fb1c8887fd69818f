"""One effect under one adjustment set: a regression, averaged over the table's own rows."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from blanketbench.case import Case
from blanketbench.compare.series import earlier_rows
from blanketbench.models.family import FamilyModel
from blanketbench.table import Column, Scale, less_group_means

MOST_STEPS, SETTLED = 50, 1e-9
RIDGE = 1e-4  # keeps a slope finite where a level decides the outcome outright
TRIED_CURVES, PLAIN_CURVE = 3, 3.5  # of each column adjusted for; a z-score
STRETCHES, CLEAR_TURN = 10, 0.3  # of a cause's values; of the outcome's range over them


class Estimate(NamedTuple):
    """Each has a number for each of the cause's contrasts."""

    effect: np.ndarray
    error: np.ndarray


class Contrasts(NamedTuple):
    words: list[str]
    terms: np.ndarray  # [contrast, row]
    unit: float | None  # for a number: how far one of its own units moves its term


class Turn(NamedTuple):
    value: float  # of the cause
    is_peak: bool


class Estimator:
    """Where there were gaps, the rows are the model's completions, side by side."""

    def __init__(self, case: Case, model: FamilyModel, outcome: int) -> None:
        self.case, self.model, self.outcome = case, model, outcome
        column, groups = case.table.columns[outcome], case.dependence.groups
        self.groups = None if groups is None else np.tile(groups, model.copies)
        self.target, self.link = self._values(outcome), "identity"
        self.scale = f"the mean of {column.name}"
        if column.scale == Scale.BINARY:
            self.target, self.link = (self.target == column.levels[-1]).astype(float), "logit"
            self.scale = f"the chance that {column.name} is {column.label(column.levels[-1])}"
        elif column.scale == Scale.COUNT:
            self.link = "log"
        elif column.labels:
            ends = map(column.label, column.levels[[0, -1]])
            self.scale += ", in steps from {} to {}".format(*ends)
        if groups is not None:  # only a straight line can lose each group's own level
            self.link = "identity"
        self.contrasts = cache(self.contrasts)  # type: ignore[method-assign]
        self.estimate = cache(self.estimate)  # type: ignore[method-assign]

    def contrasts(self, cause: int) -> Contrasts:
        column, values = self.case.table.columns[cause], self._values(cause)
        if not (column.labels or self.model.codings[cause].is_category) or column.is_measurement:
            spread = values.std() or 1.0
            return Contrasts(["one unit"], (values[None] - values.mean()) / spread, 1 / spread)
        reference = _reference(column)
        others = column.levels[column.levels != reference]
        words = [f"{column.label(level)} against {column.label(reference)}" for level in others]
        return Contrasts(words, (values == others[:, None]).astype(float), None)

    def estimate(self, cause: int, adjusted: tuple[int, ...], ahead: int = 0) -> Estimate:
        """The effect on the outcome so many steps `ahead`, by local projection (Jordà, 2005)."""
        rows, target = self._later_targets(ahead)
        contrasts, size = self.contrasts(cause), len(self.contrasts(cause).words)
        held = (self.model.straight_terms(column) for column in adjusted)
        inputs = np.vstack([contrasts.terms, np.ones(len(rows)), *held])[:, rows]
        curves = np.vstack([np.empty((0, len(rows))), *map(self._curves, adjusted)])[:, rows]
        if self.groups is not None:
            target = less_group_means(target[None], self.groups[rows])[0]
            inputs = less_group_means(inputs, self.groups[rows])
            curves = less_group_means(curves, self.groups[rows])
        slopes = self._fit(inputs, target)
        if (plain := self._plain_curves(curves, inputs, target, slopes)).any():
            inputs = np.vstack([inputs, curves[plain]])
            slopes = self._fit(inputs, target)

        effects, gradients = np.empty(size), np.empty((size, len(slopes)))
        for place in range(size):
            before, after, units = _moved(inputs, contrasts, place)
            (low, low_rates), (high, high_rates) = (
                self._mean(slopes @ own) for own in (before, after)
            )
            effects[place] = np.mean(high - low) / units
            gradients[place] = (after @ high_rates - before @ low_rates) / len(target) / units
        variances = np.sum(gradients @ self._covariance(inputs, target, slopes) * gradients, axis=1)
        return Estimate(
            effects, np.sqrt(np.maximum(variances, 0) * self._inflation(cause, adjusted))
        )

    def turning_point(self, cause: int, adjusted: tuple[int, ...], ahead: int) -> Turn | None:
        """Where the outcome plainly turns round as a number grows, which one slope would hide."""
        rows, target = self._later_targets(ahead)
        own = np.vstack([self.contrasts(cause).terms, self._curves(cause)])[:, rows]
        if self.contrasts(cause).unit is None or len(own) == 1:
            return None
        held = (self.model.straight_terms(column) for column in adjusted)
        inputs = np.vstack([own, np.vstack([np.ones(len(rows)), *held])[:, rows]])
        if self.groups is not None:
            target = less_group_means(target[None], self.groups[rows])[0]
            inputs = less_group_means(inputs, self.groups[rows])
        curves = inputs[1 : len(own)]
        straight = np.delete(inputs, slice(1, len(own)), axis=0)
        if not self._plain_curves(curves, straight, target, self._fit(straight, target)).any():
            return None
        line, values = self._fit(inputs, target)[: len(own)] @ own, self._values(cause)[rows]
        stretches = np.array_split(np.argsort(values, kind="stable"), STRETCHES)
        course = np.array([line[stretch].mean() for stretch in stretches])
        for place, is_peak in [(course.argmax(), True), (course.argmin(), False)]:
            if np.abs(course[[0, -1]] - course[place]).min() > CLEAR_TURN * np.ptp(course):
                return Turn(float(np.median(values[stretches[place]])), is_peak)
        return None

    def _values(self, place: int) -> np.ndarray:
        column, coding = self.case.table.columns[place], self.model.codings[place]
        by_code = np.zeros(coding.levels)
        by_code[coding.codes[~column.gaps]] = column.values[~column.gaps]
        own = np.tile(column.values, self.model.copies)
        return np.where(np.isnan(own), by_code[self.model.design.codes[place]], own)

    def _later_targets(self, ahead: int) -> tuple[np.ndarray, np.ndarray]:
        steps, copies = self.case.dependence.steps, self.model.copies
        later = np.arange(self.case.table.rows) if steps is None else earlier_rows(steps, -ahead)
        target = self.target.reshape(copies, -1)[:, later[later >= 0]]
        return np.tile(later >= 0, copies), target.ravel()

    def _curves(self, column: int) -> np.ndarray:
        design = self.model.design
        start = design.first[column] + design.straight[column]
        return design.terms[start : design.first[column + 1]][:TRIED_CURVES]

    def _plain_curves(
        self, curves: np.ndarray, inputs: np.ndarray, target: np.ndarray, slopes: np.ndarray
    ) -> np.ndarray:
        """A straight line does not hold fixed what acts along a curve."""
        scores = curves * (target - self._mean(slopes @ inputs)[0])
        return scores.sum(axis=1) ** 2 > PLAIN_CURVE**2 * self.model.copies * np.sum(
            scores**2, axis=1
        )

    def _mean(self, line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outcome's mean, and its rate of change with the line."""
        if self.link == "logit":
            return expit(line), expit(line) * expit(-line)
        if self.link == "log":
            return (np.exp(np.minimum(line, 40)),) * 2
        return line, np.ones(len(line))

    def _information(self, inputs: np.ndarray, rates: np.ndarray) -> np.ndarray:
        return (inputs * rates) @ inputs.T + RIDGE * np.eye(len(inputs))

    def _fit(self, inputs: np.ndarray, target: np.ndarray) -> np.ndarray:
        """By Newton's method."""
        slopes = np.zeros(len(inputs))
        if self.link == "log":
            slopes = np.linalg.solve(
                self._information(inputs, np.ones(1)), inputs @ np.log(target + 0.5)
            )
        for _ in range(1 if self.link == "identity" else MOST_STEPS):
            means, rates = self._mean(slopes @ inputs)
            gradient = inputs @ (target - means) - RIDGE * slopes
            step = np.linalg.solve(self._information(inputs, rates), gradient)
            slopes += step if self.link == "identity" else step / max(1, np.abs(step).max() / 2)
            if step @ gradient < SETTLED:
                break
        return slopes

    def _covariance(self, inputs: np.ndarray, target: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        """The sandwich, with half of the plain estimate where that is larger: a rare level's own
        residuals say too little of its noise."""
        means, rates = self._mean(slopes @ inputs)
        bread, squares = np.linalg.inv(self._information(inputs, rates)), (target - means) ** 2
        sandwich = bread @ (inputs * squares) @ inputs.T @ bread
        plain = bread * squares.sum() / rates.sum()
        rows = len(target) / self.model.copies
        shortfall = np.maximum(plain.diagonal() / 2 - sandwich.diagonal(), 0)
        return (sandwich + np.diag(shortfall)) * len(target) / max(rows - len(inputs), 1)

    def _inflation(self, cause: int, adjusted: tuple[int, ...]) -> float:
        """Drawn values are no evidence, and dependent rows are less than they seem."""
        columns, ties = self.case.table.columns, self.case.dependence.inflation
        seen = max(np.mean(~columns[cause].gaps & ~columns[self.outcome].gaps), 0.01)
        seen *= 1 - max((columns[other].gaps.mean() for other in adjusted), default=0) / 2
        return float((1 if ties is None else ties[cause, self.outcome]) / seen)


def _reference(column: Column) -> float:
    """The lowest level, or the commonest if they have no order."""
    if column.scale != Scale.NOMINAL:
        return float(column.levels[0])
    return float(column.levels[np.bincount(column.places()[~column.gaps]).argmax()])


def _moved(
    inputs: np.ndarray, contrasts: Contrasts, place: int
) -> tuple[np.ndarray, np.ndarray, float]:
    """The inputs before and after a contrast, and the units that lie between them."""
    before = inputs.copy()
    if contrasts.unit is None:
        before[: len(contrasts.words)] = 0
    # A whole unit may lie far beyond a narrow column's values, so two deviations are the most.
    shift, after = min(contrasts.unit or 1, 2), before.copy()
    after[place] += shift
    return before, after, shift / (contrasts.unit or 1)
