"""Least squares with fixed effects: pyhdfe absorbs them, and statsmodels fits what is left."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blanketbench.core.case import Dependence
from blanketbench.core.centring import less_group_means
from blanketbench.effects.intervals import Moments, effective_rows, steadied
from blanketbench.effects.terms import independent

AMPLE_UNITS = 10  # that carry a panel's contrast; with more, their own residuals say enough


class LinearScores(NamedTuple):
    outcomes: np.ndarray  # [row, outcome]; an instrument has two, the outcome and the exposure
    cause: np.ndarray  # [row, contrast], in its own units
    held: np.ndarray  # [row, term]
    ties: Dependence  # the fixed effects, with the clusters as its `blocks`
    population: np.ndarray  # each row's sampling weight

    def take(self, rows: np.ndarray) -> "LinearScores":
        outcomes, cause, held = (part[rows] for part in self[:3])
        return LinearScores(outcomes, cause, held, self.ties.take(rows), self.population[rows])

    def within(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The outcomes, the cause and the terms that add something, less the fixed effects."""
        fixed = self.ties.fixed_effects
        fixed = np.zeros(len(self.cause), int) if fixed is None else fixed
        weights = self.population if np.ptp(self.population) else None
        left = less_group_means(np.hstack(self[:3]).T, fixed, weights).T
        outcomes, cause, held = np.hsplit(left, np.cumsum([part.shape[1] for part in self[:2]]))
        held = held[:, independent(held)]
        is_told = independent(np.hstack([held, cause / (self.cause.std(axis=0) + 1e-300)]))
        return outcomes, cause * is_told[held.shape[1] :], held

    def models(self) -> list[Any]:
        """One for each outcome, whose first slopes are the cause's."""
        from statsmodels.regression.linear_model import WLS  # slow to import

        outcomes, *terms = self.within()
        return [WLS(one, np.hstack(terms), self.population, hasconst=False) for one in outcomes.T]

    def moments(self, chosen: np.ndarray) -> Moments:
        scores, count = self.take(chosen), self.cause.shape[1]
        values, influence, least, rows = [], [], [], []
        for model in scores.models():
            with warnings.catch_warnings(action="ignore"):  # of a contrast that these rows lack
                fitted = model.fit()
            levers = model.pinv_wexog[:count] * np.sqrt(scores.population)
            levers[~model.exog[:, :count].any(axis=0)] = 0
            leverage = np.sum(model.pinv_wexog.T * model.wexog, axis=1)
            residuals = (
                fitted.resid * spent(scores.ties) / np.maximum(1 - leverage, 1 / len(leverage))
            )
            for slope, lever in zip(fitted.params, levers, strict=False):
                values.append(slope if lever.any() else np.nan)
                influence.append(np.zeros(len(chosen)))
                influence[-1][chosen] = lever * residuals
                rows.append(max(effective_rows(lever**2), 1))
                usual = steadied(
                    np.sum((lever * residuals) ** 2), lever @ lever * residuals.var(), rows[-1]
                )
                least.append(max(usual, panel_variance(lever, residuals, scores.ties)))
        return Moments(*map(np.array, (values, influence, rows, least)))


def spent(ties: Dependence) -> float:
    """Residuals are smaller than errors by this, for the fixed effects that cross the clusters."""
    if ties.fixed_effects is None:
        return 1.0
    kinds, crossing = np.atleast_2d(ties.fixed_effects), 0
    for kind in kinds:
        levels = len(np.unique(kind))
        if (
            ties.blocks is None
            or len(np.unique(kind * (ties.blocks.max() + 1) + ties.blocks)) > levels
        ):
            crossing += levels
    return float(np.sqrt(kinds.shape[1] / max(kinds.shape[1] - crossing, 1)))


def panel_variance(levers: np.ndarray, residuals: np.ndarray, ties: Dependence) -> float:
    """Where a few units carry a contrast, as one treated state does, their residuals are near 0.
    So those of all units stand in (after Conley and Taber, 2011)."""
    if ties.groups is None or ties.periods is None:
        return 0.0
    units = effective_rows(np.bincount(ties.groups, levers**2))
    if units > AMPLE_UNITS or len(np.unique(ties.groups)) <= AMPLE_UNITS:
        return 0.0
    cells = pd.DataFrame({"lever": levers, "residual": residuals}).groupby(
        [ties.groups, ties.periods]
    )
    weights, means = cells["lever"].sum().unstack(fill_value=0), cells["residual"].mean().unstack()
    seen, known = means.notna().to_numpy(float), means.fillna(0).to_numpy()
    squares = (known**2).T @ seen
    variogram = (squares + squares.T - 2 * known.T @ known) / np.maximum(2 * seen.T @ seen, 1)
    return float(
        steadied(0, -np.sum(weights.to_numpy() @ variogram * weights.to_numpy()), units - 1)
    )
