"""One cause's effect under one adjustment set, on every completion of the sample."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from blanketbench.core.seeds import derive_rng
from blanketbench.core.series import lagged_names
from blanketbench.effects.imputation import MOST_IMPUTATIONS
from blanketbench.effects.intervals import Estimate, Moments, Pooled, pool
from blanketbench.effects.linear import LinearScores
from blanketbench.effects.panels import distributed_lag
from blanketbench.effects.plan import Plan
from blanketbench.effects.roles import Route
from blanketbench.effects.sample import Completion, Contrasts, Sample, contrasts_of
from blanketbench.effects.scores import LevelScores, SlopeScores
from blanketbench.effects.standardisation import RegressionScores, regression_scores
from blanketbench.effects.survival import log_hazard_ratios
from blanketbench.models.coding import unordered_columns


class Scores(Protocol):
    """An estimator, fitted on one table without gaps."""

    @property
    def population(self) -> np.ndarray:
        """Each row's weight in the average."""

    def moments(self, chosen: np.ndarray) -> Moments: ...


class Target(NamedTuple):
    """What is to be estimated."""

    cause: int
    contrasts: Contrasts
    estimand: str = "ate"
    ahead: int = 0  # steps of time, by local projection (Jordà, 2005)
    route: Route = Route()  # where no adjustment set will do


def contrasts_in(plan: Plan) -> Contrasts:
    """Among the levels that have an outcome."""
    columns, cause = plan.rows.table.columns, plan.place(plan.question.exposure)
    exposure = columns[cause].take(~columns[plan.place(plan.question.outcome)].gaps)
    return contrasts_of(exposure, cause in unordered_columns(columns, [cause]))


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
        self.cause, self.held, ahead = target.cause, self.adjusted, target.ahead
        if sample.table.lags and sample.dependence.groups is not None:
            (self.cause, self.held), ahead = distributed_lag(sample, self.cause, adjusted, ahead), 0
        self.outcome = sample.outcome_after(ahead)
        self.rows = ~np.isnan(self.outcome) & sample.untouched([self.cause, *self.held])
        used = [self.cause, *self.held, *target.route.columns]
        self.tables = list(sample.completions(used, self.rows, most_imputations))
        self.clusters = None if sample.clusters is None else sample.clusters[self.rows]

    @property
    def method(self) -> str:
        return "regression" if self.sample.dependence.fixed_effects is None else "fixed effects"

    @property
    def adjusted_names(self) -> str:
        return lagged_names(
            self.sample.table, self.held, self.target.ahead * (self.cause == self.target.cause)
        )

    @cached_property
    def scores(self) -> Sequence[Scores]:
        scores = [self.regression(table) for table in self.tables]
        return scores if self.method == "regression" else [one.linear() for one in scores]

    def regression(self, table: Completion, held: Sequence[int] | None = None) -> RegressionScores:
        levels, held = self.target.contrasts.levels, self.held if held is None else held
        return regression_scores(table, self.cause, held, levels, self.outcome)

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
        is_usual = self.target.estimand == "ate" or not len(self.target.contrasts.levels)
        has_one = self.sample.horizon is not None and is_usual
        return self.log_hazard_ratios.estimate(contrast).exp() if has_one else Estimate()

    @cached_property
    def log_hazard_ratios(self) -> Pooled:
        return self._cox([self.regression(table).linear(has_curves=False) for table in self.tables])

    def _cox(self, imputed: list[LinearScores]) -> Pooled:
        design = self.sample.design.take(self.rows)
        return pool([log_hazard_ratios(design, scores) for scores in imputed], self.clusters)

    def bent_ratio_note(self, contrast: int) -> str:
        """Cox's usual model has straight terms, and the effect on the risk does not."""
        if self.sample.horizon is None or np.isnan(self.ratio(contrast).effect):
            return ""
        scores = self.regression(self.tables[0])
        if (bent := scores.linear()).held.shape[1] == scores.held.straight.shape[1]:
            return ""
        found, usual = (
            self._cox([bent]).estimate(contrast),
            self.log_hazard_ratios.estimate(contrast),
        )
        is_apart = abs(found.effect - usual.effect) > usual.error
        return (
            f"With non-linear terms, the hazard ratio is {str(found.exp()).replace('+', '')}."
            * bool(is_apart)
        )

    def turning_note(self) -> str:
        """One slope would hide an outcome that turns round as the cause grows."""
        cause, contrasts, table = self.cause, self.target.contrasts, self.tables[0]
        if len(contrasts.levels):
            return ""
        turn = self.regression(table).turning_point(
            table.column(cause).values, table.terms([cause]).curves
        )
        if turn is None:
            return ""
        course = "rises and then falls" if turn.is_peak else "falls and then rises"
        return (
            f"This slope is only an average: the outcome {course}, turning near {turn.value:.3g}."
        )


class RobustFit(Fit):
    """Doubly robust and cross-fitted (Chernozhukov et al., 2018)."""

    @cached_property
    def models(self) -> list:
        from blanketbench.effects.doubly_robust import fit_models  # LightGBM is slow to import

        cause, contrasts, estimand, *_ = self.target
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
        has_levels = len(self.target.contrasts.levels) > 0
        if self.sample.horizon is not None and self.target.estimand != "ate" and has_levels:
            # Cox's model is the same for every population, unlike their cumulative hazards.
            risks = self.pooled.values.clip(1e-9, 1 - 1e-9)
            hazards, signs = (
                -np.log1p(-risks),
                np.diff(np.eye(len(risks))[[0, contrast + 1]], axis=0)[0],
            )
            error = self.pooled.combination(signs / hazards / (1 - risks)).error
            return Estimate(*(signs @ np.log(hazards) + np.array([0, -1.96, 1.96]) * error)).exp()
        has_risks = self.sample.is_binary and has_levels
        return self.pooled.risk_ratio(contrast + 1) if has_risks else super().ratio(contrast)
