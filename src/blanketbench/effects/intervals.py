"""From each row's influence on an estimate to its 95% interval."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from blanketbench.core.words import interval

PSEUDO_ROWS = 4  # of typical noise, beside a level's own
# Of the third cumulant over the variance. The expansion's own 1.45 overshoots where it matters.
SKEW_SHIFT = 0.4


class Moments(NamedTuple):
    """Some quantities, as estimated on one table without gaps."""

    values: np.ndarray
    influence: np.ndarray  # [quantity, row]: how far each row moves it
    rows: np.ndarray  # how many rows of equal weight each rests on
    least_variance: np.ndarray | float = 0.0
    skew: np.ndarray | float = 0.0  # each one's third cumulant


class Estimate(NamedTuple):
    effect: float = np.nan
    low: float = np.nan
    high: float = np.nan
    error: float = np.nan

    def __str__(self) -> str:
        return interval(self.effect, self.low, self.high)

    def exp(self) -> "Estimate":
        return Estimate(*np.exp(np.clip(self[:3], -700, 700)))

    def as_columns(self, name: str) -> dict[str, float]:
        return {name: self.effect, f"{name}_low": self.low, f"{name}_high": self.high}


class Pooled(NamedTuple):
    values: np.ndarray
    covariance: np.ndarray
    rows: np.ndarray
    freedom: np.ndarray  # what clusters and imputations leave of each one's degrees of freedom
    skew: np.ndarray

    def estimate(self, quantity: int) -> Estimate:
        return self.combination(np.eye(len(self.values))[quantity])

    def estimates(self) -> list[Estimate]:
        return list(map(self.estimate, range(len(self.values))))

    def combination(self, signs: np.ndarray) -> Estimate:
        """Student's interval, with Satterthwaite's degrees of freedom. Under skew the variance
        grows with the mean, and as in Wilson's interval each end has its own."""
        parts = signs**2 * self.covariance.diagonal() + 1e-150
        each = np.minimum(self.rows + PSEUDO_ROWS - 1, self.freedom)
        freedom = 1 / np.sum((parts / parts.sum()) ** 2 / each)
        value, error = signs @ self.values, np.sqrt(max(signs @ self.covariance @ signs, 0))
        quantile = stdtrit(freedom, 0.975)
        shift = SKEW_SHIFT * np.sum(signs**3 * self.skew) / (error**2 + 1e-300)
        margin = np.hypot(quantile * error, shift)
        return Estimate(value, value + shift - margin, value + shift + margin, error)

    def risk(self, quantity: int) -> Estimate:
        """Wilson's interval, which stays wide where a level has no events."""
        risk, variance = self.values[quantity].clip(0, 1), self.covariance[quantity, quantity]
        # The rows that would give this variance, or the rows themselves where it says nothing.
        rows = self.rows[quantity]
        rows = (risk * (1 - risk) + 1 / rows) / (variance + 1 / rows**2)
        pull = stdtrit(self.freedom[quantity], 0.975) ** 2 / rows
        centre = (risk + pull / 2) / (1 + pull)
        margin = np.sqrt(pull * risk * (1 - risk) + pull**2 / 4) / (1 + pull)
        return Estimate(risk, max(centre - margin, 0), centre + margin, np.sqrt(variance))

    def risk_difference(self, level: int) -> Estimate:
        """Against the first level."""
        return _difference(self.risk(level), self.risk(0), self._correlation(level))

    def risk_ratio(self, level: int) -> Estimate:
        risks = self.risk(level), self.risk(0)
        one, other = (Estimate(*np.log(np.maximum(risk[:3], 1e-12))) for risk in risks)
        ratio, low, high = np.exp(_difference(one, other, self._correlation(level))[:3])
        if not risks[1].effect:
            return Estimate(np.nan, low, np.inf)
        return Estimate(ratio, low, high) if risks[0].effect else Estimate(0.0, 0.0, high)

    def _correlation(self, level: int) -> float:
        variances = self.covariance.diagonal()[[0, level]]
        return float(self.covariance[0, level] / np.sqrt(variances.prod() + 1e-300))


def pool(imputed: Sequence[Moments], clusters: np.ndarray | None = None) -> Pooled:
    """By Rubin's rules, so that the gaps' doubt is in the interval."""
    values, count = np.array([moments.values for moments in imputed]), len(imputed)
    within = np.mean([_covariance(moments, clusters) for moments in imputed], axis=0)
    between = np.atleast_2d(np.cov(values.T)) * (1 + 1 / count) if count > 1 else 0 * within
    lost = between.diagonal() / (within + between + 1e-300).diagonal()
    freedom = max(count - 1, 1) / np.maximum(lost, 1e-3) ** 2
    if clusters is not None:
        freedom = 1 / (1 / freedom + 1 / max(effective_rows(np.bincount(clusters)) - 1, 1))
    rows = np.mean([moments.rows for moments in imputed], axis=0)
    skew = np.array([moments.skew for moments in imputed]).mean(axis=0)
    return Pooled(values.mean(axis=0), within + between, rows, freedom, skew)


def spanning(estimates: Sequence[Estimate]) -> Estimate:
    """The first one, with an interval that holds them all."""
    low, high = (
        min(estimate.low for estimate in estimates),
        max(estimate.high for estimate in estimates),
    )
    return estimates[0]._replace(low=low, high=high)


def effective_rows(weights: np.ndarray) -> np.ndarray:
    """Kish's count, along the last axis."""
    return weights.sum(axis=-1) ** 2 / (np.sum(weights**2, axis=-1) + 1e-300)


def steadied(variance: Any, typical: Any, rows: Any) -> Any:
    """A rare level's own residuals say too little of its noise, so typical ones join them."""
    return (rows * variance + PSEUDO_ROWS * typical) / (rows + PSEUDO_ROWS)


def _covariance(moments: Moments, clusters: np.ndarray | None) -> np.ndarray:
    covariance = moments.influence @ moments.influence.T
    least = np.maximum(covariance.diagonal(), moments.least_variance)
    if clusters is not None:
        from statsmodels.stats.sandwich_covariance import S_crosssection  # slow to import

        count = len(np.unique(clusters))
        covariance = S_crosssection(moments.influence.T, clusters) * count / max(count - 1, 1)
    # Few or lopsided clusters can look less noisy than single rows, which is never believed.
    return covariance + np.diag(np.maximum(least - covariance.diagonal(), 0))


def _difference(one: Estimate, other: Estimate, correlation: float) -> Estimate:
    """From the limits of each (Newcombe, 1998)."""

    def margin(first: float, second: float) -> float:
        return np.sqrt(max(first**2 + second**2 - 2 * correlation * first * second, 0))

    effect = one.effect - other.effect
    below = margin(one.effect - one.low, other.high - other.effect)
    above = margin(one.high - one.effect, other.effect - other.low)
    return Estimate(effect, effect - below, effect + above, (below + above) / (2 * 1.96))
