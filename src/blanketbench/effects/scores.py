"""The doubly robust scores: each is right if the outcome's model is, or the exposure's.

docs/effects.md gives the formulas, under the same names.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.effects.intervals import Moments, effective_rows, steadied


class LevelScores(NamedTuple):
    """Augmented inverse probability weighting, of an exposure with levels. The first is the
    reference. Matrices are `[level, row]`."""

    outcome: np.ndarray
    is_at: np.ndarray
    expected: np.ndarray  # the outcome, were the row at that level
    propensity: np.ndarray
    estimand: str
    sampling_weights: np.ndarray | float = 1.0

    @property
    def tilt(self) -> np.ndarray:
        """How much each row counts in the population that is asked about (Li et al., 2018)."""
        if self.estimand == "overlap":
            return 1 / np.sum(1 / self.propensity, axis=0)
        return self.propensity[1] if self.estimand == "att" else np.ones(len(self.outcome))

    @property
    def population(self) -> np.ndarray:
        """The tilt, corrected for being estimated."""
        if self.estimand == "overlap":
            tilt = (self.tilt / np.sum(self.propensity * self.is_at, axis=0)) ** 2
        else:
            tilt = self.is_at[1] if self.estimand == "att" else self.tilt
        return tilt * self.sampling_weights

    @property
    def weights(self) -> np.ndarray:
        """Those that make each level's rows look like the population."""
        rows = len(self.outcome)
        # No row may weigh more than this allows (after Gruber et al., 2022).
        least = self.is_at.mean(axis=1, keepdims=True) * min(10 / np.sqrt(rows) / np.log(rows), 1)
        if self.estimand == "overlap":  # these are bounded already
            least = np.zeros_like(least)
        weights = self.is_at * self.tilt / np.maximum(self.propensity, least)
        if self.estimand == "att":
            weights[1] = self.is_at[1]
        return weights * self.sampling_weights

    def moments(self, chosen: np.ndarray) -> Moments:
        """Each level's mean outcome, in the `chosen` rows."""
        population, weights = _shares(self.population * chosen), _shares(self.weights * chosen)
        residuals = self.outcome - np.sum(self.expected * self.is_at, axis=0)
        modelled, corrections = self.expected @ population, weights @ residuals
        from_residuals = weights * (residuals - corrections[:, None])
        influence = population * (self.expected - modelled[:, None]) + from_residuals
        rows = np.maximum(effective_rows(weights), 1)
        variance = np.sum(from_residuals**2, axis=1)
        shortfall = steadied(variance, residuals.var() / rows, rows - 1) - variance
        if np.isin(self.outcome, [0, 1]).all():  # a risk's interval allows for few rows by itself
            shortfall[:] = 0
        # A small level seldom shows its own long tail, so all rows' residuals give the shape.
        tail = np.mean((residuals - residuals.mean()) ** 3) / (residuals.var() + 1e-300)
        skew = tail * (variance + shortfall) * (weights**3).sum(1) / ((weights**2).sum(1) + 1e-300)
        least = np.sum(influence**2, axis=1) + shortfall
        return Moments(modelled + corrections, influence, rows, least, skew)


class SlopeScores(NamedTuple):
    """Partialling out (Robinson, 1988), of an exposure that is a number."""

    exposure_residual: np.ndarray  # the exposure, less what the covariates predict of it
    outcome_residual: np.ndarray  # the outcome, less what it would be at that predicted exposure
    sampling_weights: np.ndarray | float = 1.0

    @property
    def population(self) -> np.ndarray:
        return self.exposure_residual**2 * self.sampling_weights

    def moments(self, chosen: np.ndarray) -> Moments:
        weights = self.population * chosen
        levers = chosen * self.exposure_residual * self.sampling_weights
        slope = np.sum(levers * self.outcome_residual) / (weights.sum() + 1e-300)
        # By the jackknife, which a skewed exposure needs.
        others = np.maximum(weights.sum() - weights, 1e-300)
        influence = levers * (self.outcome_residual - slope * self.exposure_residual) / others
        return Moments(np.array([slope]), influence[None], effective_rows(weights[None]))


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / (weights.sum(axis=-1, keepdims=True) + 1e-300)
