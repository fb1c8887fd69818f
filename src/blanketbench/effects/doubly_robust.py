"""Fit the two models of a named exposure on one completed table, and make its scores."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from blanketbench.effects.nuisance import CrossFit, make_splits
from blanketbench.effects.sample import Completion
from blanketbench.effects.scores import LevelScores, SlopeScores
from blanketbench.effects.terms import Terms

LEAST_PROPENSITY = 1e-6
MOST_PRODUCTS = 300  # of the exposure's terms with the covariates'; past that, the trees find them
ExposureTerms = Callable[[np.ndarray], Terms]


class Models(NamedTuple):
    scores: LevelScores | SlopeScores
    expected_outcome: Callable[[np.ndarray], np.ndarray]  # of each row, at these exposures


def fit_models(
    table: Completion,
    cause: int,
    adjusted: Sequence[int],
    levels: np.ndarray,
    estimand: str,
    imputations: int,
    rng: np.random.Generator,
) -> Models:
    sample, exposure, covariates = table.sample, table.column(cause).values, table.terms(adjusted)
    outcome, is_at = sample.outcome[table.rows], exposure == levels[:, None]
    strata = np.arange(len(levels)) @ is_at * 2 + outcome * sample.is_binary
    splits = list(make_splits(strata, _clusters(table), imputations, rng))
    weights = sample.weights[table.rows]
    cross_fit = partial(CrossFit, weights=weights, splits=splits)
    exposure_terms = partial(_indicators, levels) if len(levels) else sample.basis(cause)
    expected = _outcome_model(exposure_terms, exposure, covariates, outcome, cross_fit)
    if len(levels):
        by_level = np.array([expected(np.full(len(outcome), level)) for level in levels])
        propensity = _propensity(is_at, covariates, cross_fit)
        return Models(
            LevelScores(outcome, is_at, by_level, propensity, estimand, weights), expected
        )
    usual = cross_fit(covariates, exposure).predict(covariates)
    return Models(SlopeScores(exposure - usual, outcome - expected(usual), weights), expected)


def _clusters(table: Completion) -> np.ndarray | None:
    """A row's copy or its sibling must not be among the rows that predict it."""
    clusters = table.sample.clusters
    return None if clusters is None else np.unique(clusters[table.rows], return_inverse=True)[1]


def _indicators(levels: np.ndarray, exposure: np.ndarray) -> Terms:
    """Halfway between two levels lies 0, so a covariate's own term is its average slope."""
    centre = 0.5 if len(levels) == 2 else 0
    return Terms(2.0 * ((exposure[:, None] == levels[1:]) - centre), np.empty((len(exposure), 0)))


def _outcome_model(
    exposure_terms: ExposureTerms,
    exposure: np.ndarray,
    covariates: Terms,
    outcome: np.ndarray,
    cross_fit: Callable[..., CrossFit],
) -> Callable[[np.ndarray], np.ndarray]:
    """One model for all levels, so that a small one borrows from the others."""
    free = exposure_terms(exposure).straight.shape[1]
    varies = free * covariates.straight.shape[1] <= MOST_PRODUCTS

    def terms_at(values: np.ndarray) -> Terms:
        terms = exposure_terms(values)
        products = [term[:, None] * covariates.straight for term in terms.straight.T if varies]
        return Terms(
            np.hstack([terms.straight, covariates.straight]),
            np.hstack([terms.curves, covariates.curves, *products]),
        )

    model = cross_fit(terms_at(exposure), outcome, free=free)
    return lambda values: model.predict(terms_at(values))


def _propensity(
    is_at: np.ndarray, covariates: Terms, cross_fit: Callable[..., CrossFit]
) -> np.ndarray:
    modelled = is_at[1:] if len(is_at) == 2 else is_at
    chances = [cross_fit(covariates, is_level * 1.0).predict(covariates) for is_level in modelled]
    every = np.maximum([1 - chances[0], *chances] if len(is_at) == 2 else chances, LEAST_PROPENSITY)
    return every / every.sum(axis=0)
