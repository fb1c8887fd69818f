"""The family model for rows in groups: each term counts from its own group's mean.

This is regression with a fixed effect for each group. A logistic regression cannot lose its effects
so, and a category's chances are therefore straight in its parents here.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from blanketbench.core.centring import less_group_means
from blanketbench.models.coding import Coding
from blanketbench.models.family import MOSTLY_STRAIGHT, CategoryFit, FamilyModel, NumberFit, Shape
from blanketbench.models.regression import residuals

LEAST_CHANCE, RIDGE = 1e-3, 1e-6


class WithinModel(FamilyModel):
    def __init__(
        self,
        codings: list[Coding],
        codes: np.ndarray,
        temperature: np.ndarray,
        groups: np.ndarray,
        shape: Shape = MOSTLY_STRAIGHT,
        was_set: Mapping[int, np.ndarray] = {},
    ) -> None:
        self.groups = groups
        imputations = range(codes.shape[1] // groups.shape[-1])
        self._stacked_groups = np.hstack([groups + n * (groups.max() + 1) for n in imputations])
        super().__init__(codings, codes, temperature, shape, was_set)

    def variant(self, temperature: np.ndarray, shape: Shape) -> "WithinModel":
        return WithinModel(self.codings, self.design.codes, temperature, self.groups, shape)

    def centred(self, values: np.ndarray) -> np.ndarray:
        return less_group_means(values, self._stacked_groups)

    def set_codes(self, column: int, rows: np.ndarray | slice, codes: np.ndarray) -> None:
        design = self.design
        self._grams: dict[int | None, np.ndarray] = {}
        design.codes[column, rows] = codes
        plain = self.codings[column].basis.take(design.codes[column], axis=1)
        design.terms[design.first[column] : design.first[column + 1]] = self.centred(plain)

    def evidence(self, child: int, parents: Sequence[int]) -> float:
        if not self.codings[child].is_category:
            return super().evidence(child, parents)
        weights, ends = self._weights_of(child), np.cumsum([1, *self.widths])
        own = [np.arange(ends[column], ends[column + 1]) for column in (*parents, child)]
        terms = np.concatenate([[0], *own])
        gram = self._gram(child if child in self.was_set else None)[np.ix_(terms, terms)]
        split = len(terms) - self.widths[child]
        slopes = np.linalg.solve(gram[:split, :split] + RIDGE * np.eye(split), gram[:split, split:])
        left = gram[split:, split:] - gram[split:, :split] @ slopes
        spread = left / weights.sum() + RIDGE * np.eye(len(left))
        fit = -weights.sum() / 2 * np.linalg.slogdet(spread)[1]
        return float(fit) - self._inputs(child, parents)[1]

    def fit(self, child: int, parents: Sequence[int], rows: np.ndarray) -> NumberFit | CategoryFit:
        coding = self.codings[child]
        if not coding.is_category:
            return super().fit(child, parents, rows)
        is_state = (self.design.codes[child] == np.arange(coding.levels)[:, None]).astype(float)
        left = self._unexplained(self.centred(is_state), parents, self.weights * rows)
        chances = np.maximum(is_state - left, LEAST_CHANCE)
        return CategoryFit(chances / chances.sum(axis=0))

    def _gram(self, child: int | None) -> np.ndarray:
        """Of the constant and the straight terms, over the rows where `child` was not set."""
        if child not in self._grams:
            weights = self.weights if child is None else self._weights_of(child)
            terms = np.vstack(
                [np.ones(len(weights)), *map(self.straight_terms, range(len(self.widths)))]
            )
            self._grams[child] = terms * weights @ terms.T
        return self._grams[child]

    def _unexplained(
        self, targets: np.ndarray, parents: Sequence[int], weights: np.ndarray
    ) -> np.ndarray:
        inputs = np.vstack([np.ones(len(weights)), *map(self.straight_terms, parents)])
        return residuals(inputs.T, targets.T, weights).T
