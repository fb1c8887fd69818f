"""Every row of a long table counts, through one pass and one matrix of correlations.

A family's evidence is the full model's on the sample, plus what straight lines gain on all rows
beyond what they gain on the sample.
"""

from collections.abc import Sequence

import numpy as np

from blanketbench.core.graph import topological_order
from blanketbench.learners.orders.completion import complete_model
from blanketbench.models.constants import MOST_COUNTED_ROWS
from blanketbench.models.family import CategoryFit, FamilyModel
from blanketbench.models.regression import least_squares
from blanketbench.posterior.posterior import Pooled

ROWS_AT_A_TIME, CELLS_AT_A_TIME = 20_000, 1_000_000
RIDGE = 1e-4  # a value stands in for its nearest in the sample, so nothing is known more exactly


class PooledModel(FamilyModel):
    def __init__(self, sample: FamilyModel, pooled: Pooled) -> None:
        super().__init__(sample.codings, sample.design.codes, sample.temperature, sample.shape)
        self.pooled, self.counted_rows = pooled, pooled.rows
        self.correlations = pooled.of_all_rows
        self._terms = np.split(np.arange(sum(self.widths)), np.cumsum(self.widths)[:-1])

    def evidence(self, child: int, parents: Sequence[int]) -> float:
        whole = self.pooled.rows * self._information(self.pooled.of_all_rows, child, parents)
        part = self.rows * self._information(self.pooled.of_sample, child, parents)
        return super().evidence(child, parents) + whole - part

    def _information(self, correlations: np.ndarray, child: int, parents: Sequence[int]) -> float:
        terms = np.concatenate([self._terms[column] for column in (*parents, child)])
        root = np.linalg.cholesky(correlations[np.ix_(terms, terms)] + RIDGE * np.eye(len(terms)))
        return -float(np.log(root.diagonal()[len(terms) - self.widths[child] :]).sum())

    def trend(self, parent: int, child: int, others: Sequence[int]) -> float:
        """Too few rows of the sample may show it."""
        ends = [self.codings[end] for end in (parent, child)]
        if any(end.straight != 1 for end in ends):
            return super().trend(parent, child, others)
        terms = np.concatenate([self._terms[column] for column in (parent, child, *others)])
        among = self.pooled.of_all_rows[np.ix_(terms, terms)]
        precision = np.linalg.inv(among + RIDGE * np.eye(len(terms)))
        rises = np.prod([np.sign(np.cov(end.basis[0], end.ranks)[0, 1]) for end in ends])
        return float(-rises * precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]))


def pool(
    model: FamilyModel,
    dag: np.ndarray,
    further: np.ndarray,
    warming: float,
    rng: np.random.Generator,
) -> Pooled:
    """`dag` is the sample's, and `warming` its temperature from misfit, which grows with rows."""
    sample = np.array([coding.codes for coding in model.codings])
    rows, step = sample.shape[1], min(ROWS_AT_A_TIME, CELLS_AT_A_TIME // len(sample))
    of_sample = _products(model, dag, 0)
    of_all_rows = of_sample.copy()
    for start in range(0, further.shape[1], step):
        donors = further[:, start : start + step].astype(int)
        codes = np.where(donors < 0, -1, np.take_along_axis(sample, donors, axis=1))
        # The sample is fitted too, so that no part is too short for its regressions.
        pairs = zip(model.codings, np.hstack([sample, codes]), strict=True)
        part = complete_model([c._replace(codes=own) for c, own in pairs], rng, most_imputations=1)
        of_all_rows += _products(part, dag, rows)
    growth = 1 + further.shape[1] / rows
    worth = model.rows * growth * warming / (1 + (warming - 1) * growth)
    counted = max(min(worth, MOST_COUNTED_ROWS), model.rows)
    return Pooled(
        _correlations(of_all_rows), _correlations(of_sample), rows + further.shape[1], counted
    )


def _products(model: FamilyModel, dag: np.ndarray, first_row: int) -> np.ndarray:
    """Of columns that are rebuilt from straight lines and the full model's noise.

    Among so many rows, whatever a straight line leaves of a curve would pass for a link.
    """
    rebuilt, every_row = [np.empty(0)] * len(dag), np.ones(len(model.weights), bool)
    for child in topological_order(dag).tolist():
        parents = model.fitting(child, np.flatnonzero(dag[:, child]).tolist())
        fit, terms = model.fit(child, parents, every_row), model.straight_terms(child)
        basis = model.codings[child].basis
        noise = terms - (basis @ fit.chances if isinstance(fit, CategoryFit) else fit.mean)
        rebuilt[child] = noise - noise.mean(axis=1, keepdims=True)
        if len(parents):
            inputs = np.vstack([every_row, *map(model.straight_terms, parents)])
            slopes = least_squares(inputs.T, terms.T)[1:]
            rebuilt[child] += slopes.T @ np.vstack([rebuilt[parent] for parent in parents])
    chosen = np.vstack(rebuilt)[:, first_row:]
    return chosen @ chosen.T / model.imputations


def _correlations(products: np.ndarray) -> np.ndarray:
    sizes = np.sqrt(products.diagonal()) + 1e-12
    return products / np.outer(sizes, sizes)
