"""One cause's effect under one adjustment set, on every completion of the sample."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from blanketbench.core.seeds import derive_rng
from blanketbench.effects.imputation import MOST_IMPUTATIONS
from blanketbench.effects.intervals import Estimate, Pooled, pool
from blanketbench.effects.sample import Contrasts, Sample
from blanketbench.effects.scores import LevelScores, SlopeScores
from blanketbench.effects.standardisation import RegressionScores, regression_scores


class Target(NamedTuple):
    """What is to be estimated."""

    cause: int
    contrasts: Contrasts
    estimand: str = "ate"
    ahead: int = 0  # steps of time, by local projection (Jordà, 2005)


class Fit:
    """By one regression. Rows without an outcome only help to fill gaps."""

    def __init__(
        self,
        sample: Sample,
        target: Target,
        adjusted: Sequence[int],
        most_imputations: int = MOST_IMPUTATIONS,
    ) -> None:
        self.sample, self.target, self.adjusted = sample, target, tuple(adjusted)
        self.outcome = sample.outcome_after(target.ahead)
        self.rows = ~np.isnan(self.outcome)
        used = [target.cause, *adjusted]
        self.tables = list(sample.completions(used, self.rows, most_imputations))
        self.clusters = None if sample.clusters is None else sample.clusters[self.rows]

    @property
    def method(self) -> str:
        return "regression" if self.sample.dependence.groups is None else "fixed effects"

    @cached_property
    def scores(self) -> Sequence[LevelScores | SlopeScores | RegressionScores]:
        cause, levels = self.target.cause, self.target.contrasts.levels
        return [
            regression_scores(table, cause, self.adjusted, levels, self.outcome)
            for table in self.tables
        ]

    @cached_property
    def pooled(self) -> Pooled:
        return self.pooled_in(np.ones(self.rows.sum(), bool))

    @cached_property
    def estimates(self) -> list[Estimate]:
        """One for each contrast."""
        return self.contrast(self.pooled)

    def pooled_in(self, chosen: np.ndarray) -> Pooled:
        return pool([scores.moments(chosen) for scores in self.scores], self.clusters)

    def contrast(self, pooled: Pooled) -> list[Estimate]:
        return pooled.estimates()

    def level_mean(self, level: int) -> Estimate:
        """The outcome's mean, were every row at that level. A regression gives only contrasts."""
        return Estimate()

    def ratio(self, contrast: int) -> Estimate:
        return Estimate()

    def turning_note(self) -> str:
        """One slope would hide an outcome that turns round as the cause grows."""
        (cause, contrasts, *_), table = self.target, self.tables[0]
        if len(contrasts.levels):
            return ""
        scores = regression_scores(table, cause, self.adjusted, contrasts.levels, self.outcome)
        turn = scores.turning_point(table.column(cause).values, table.terms([cause]).curves)
        if turn is None:
            return ""
        course = "rises and then falls" if turn.is_peak else "falls and then rises"
        return (
            f"This slope is only an average: the outcome {course}, turning near {turn.value:.3g}."
        )


class RobustFit(Fit):
    """Doubly robust and cross-fitted (Chernozhukov et al., 2018)."""

    @property
    def method(self) -> str:
        return "AIPW" if len(self.target.contrasts.levels) else "partialling out"

    @cached_property
    def models(self) -> list:
        from blanketbench.effects.doubly_robust import fit_models  # LightGBM is slow to import

        cause, contrasts, estimand, _ = self.target
        rng = derive_rng(self.sample.seed, "folds")
        return [
            fit_models(
                table, cause, self.adjusted, contrasts.levels, estimand, len(self.tables), rng
            )
            for table in self.tables
        ]

    @cached_property
    def scores(self) -> Sequence[LevelScores | SlopeScores]:
        return [models.scores for models in self.models]

    def contrast(self, pooled: Pooled) -> list[Estimate]:
        levels = np.eye(len(self.target.contrasts.levels))
        if not len(levels):
            return super().contrast(pooled)
        if self.sample.is_binary:
            return [pooled.risk_difference(level) for level in range(1, len(levels))]
        return [pooled.combination(level - levels[0]) for level in levels[1:]]

    def level_mean(self, level: int) -> Estimate:
        return self.pooled.risk(level) if self.sample.is_binary else self.pooled.estimate(level)

    def ratio(self, contrast: int) -> Estimate:
        has_risks = self.sample.is_binary and len(self.target.contrasts.levels)
        return self.pooled.risk_ratio(contrast + 1) if has_risks else Estimate()
