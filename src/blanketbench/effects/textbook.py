"""The plain model of the same plan, fitted by a library, and why ours differs from it."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from blanketbench.effects.adoption import UnexposedFit
from blanketbench.effects.confounded import InstrumentFit
from blanketbench.effects.fit import Fit, RobustFit
from blanketbench.effects.intervals import Estimate, pool
from blanketbench.effects.linear import LinearScores, spent
from blanketbench.effects.sample import Completion, as_number
from blanketbench.effects.scores import LevelScores
from blanketbench.effects.survival import log_hazard_ratios

BETTER_FIT = 0.98  # of the plain model's residual variance


class Textbook(NamedTuple):
    estimates: list[Estimate]  # for each contrast; with an event, the log of the hazard ratio
    model: str = ""
    noise: float = np.nan  # the variance that it leaves
    spreads: Any = None  # for each contrast, the variance that the covariates leave of it


def textbook(fit: Fit) -> Textbook:
    """On the complete rows, with straight terms. A panel's is without its past."""
    sample, present = fit.sample, len(fit.sample.table.present.columns)
    is_panel = sample.table.lags and sample.dependence.groups is not None
    held = [place for place in fit.held if place < present or not is_panel]
    used = [fit.cause, *held, *fit.target.route.columns]
    rows = fit.rows & ~np.any([sample.table.columns[place].gaps for place in used], axis=0)
    nothing, table = Textbook([Estimate()] * len(fit.estimates)), Completion(sample, rows, None)
    if rows.sum() < table.terms(used).straight.shape[1] + 10 or fit.target.route.doors:
        return nothing
    scores = fit.regression(table, held).linear(has_curves=False)
    if not scores.within()[1].any(axis=0).all():
        return nothing
    scores = scores._replace(population=sample.design_weights[rows])
    errors = f"{'robust' if sample.clusters is None else 'clustered'} standard errors"
    if sample.horizon is not None:
        found = fit.log_hazard_ratios
        if len(fit.tables) > 1:
            found = pool([log_hazard_ratios(sample.design.take(rows), scores)], scores.ties.blocks)
        return Textbook(found.estimates(), "Cox's hazard ratio, with Efron's ties")
    if isinstance(fit, InstrumentFit):
        instrument = as_number(table.column(fit.target.route.columns[0]))
        return Textbook(
            [_two_stages(scores, instrument)], f"two-stage least squares, with {errors}"
        )
    fixed = "" if scores.ties.fixed_effects is None else "fixed effects and "
    return _least_squares(scores)._replace(model=f"least squares, with {fixed}{errors}")


def _least_squares(scores: LinearScores) -> Textbook:
    (model,), count, clusters = scores.models(), scores.cause.shape[1], scores.ties.blocks
    options = {} if clusters is None else {"cov_type": "cluster", "cov_kwds": {"groups": clusters}}
    fitted = model.fit(**{"cov_type": "HC1", "use_t": True} | options)
    margins = np.diff(fitted.conf_int()[:count])[:, 0] / 2 * spent(scores.ties)
    found = [
        Estimate(b, b - m, b + m, m / 1.96) for b, m in zip(fitted.params, margins, strict=False)
    ]
    spreads = 1 / fitted.normalized_cov_params.diagonal()[:count] / scores.population.sum()
    return Textbook(found, noise=fitted.ssr / scores.population.sum(), spreads=spreads)


def _two_stages(scores: LinearScores, instrument: np.ndarray) -> Estimate:
    from linearmodels.iv import IV2SLS  # slow to import

    both, exposure, held = scores._replace(outcomes=np.c_[scores.outcomes, instrument]).within()
    clusters, weights = scores.ties.blocks, scores.population + 1e-12
    options: Any = {} if clusters is None else {"cov_type": "clustered", "clusters": clusters}
    with warnings.catch_warnings(action="ignore"):
        model = IV2SLS(
            both[:, 0], held if held.size else None, exposure, both[:, 1], weights=weights
        )
        fitted = model.fit(debiased=True, **options)
    low, high = fitted.conf_int().iloc[-1]
    return Estimate(fitted.params.iloc[-1], low, high, fitted.std_errors.iloc[-1])


def are_apart(ours: list[Estimate], theirs: list[Estimate], pick: Any = min) -> bool:
    """Whether one lies outside the other's interval; with `max`, whether both do."""
    return any(
        abs(one.effect - other.effect) > 1.96 * pick(one.error, other.error)
        for one, other in zip(ours, theirs, strict=True)
    )


def why_apart(fit: Fit, plain: Textbook) -> str | None:
    """Nothing if they agree, and None if they plainly differ and nothing here explains it."""
    is_cox = fit.sample.horizon is not None
    ours = fit.log_hazard_ratios.estimates() if is_cox else fit.estimates
    if not are_apart(ours, plain.estimates):
        return ""
    if is_cox:
        return "it drops incomplete rows"
    if isinstance(fit, UnexposedFit):
        return "it also compares exposed rows with each other, which misleads if the effect varies"
    if fit.sample.table.lags and fit.sample.dependence.groups is not None:
        return "it does not adjust for earlier values, as ours does"
    every = np.ones(fit.rows.sum(), bool)
    if not isinstance(fit, InstrumentFit):
        straight = [fit.regression(table).linear(has_curves=False) for table in fit.tables]
        if not are_apart(
            ours, pool([one.moments(every) for one in straight], fit.clusters).estimates()
        ):
            return "it drops incomplete rows"
    has_gaps = len(fit.tables) > 1 or np.isnan(fit.outcome).any()
    bent = "it has only linear terms, and non-linear ones fit these rows better"
    if not isinstance(fit, RobustFit):
        return bent + (", or it drops incomplete rows" if has_gaps else "")
    if isinstance(scores := fit.scores[0], LevelScores):
        tilted = pool([scores._replace(estimand="overlap").moments(every)], fit.clusters)
        if not are_apart(fit.contrast(tilted), plain.estimates):
            return (
                "the effect varies, and a regression gives most weight to the rows with the best "
                "overlap"
            )
    table = fit.tables[0]
    residuals = fit.outcome[fit.rows] - fit.models[0].expected_outcome(
        table.column(fit.cause).values
    )
    is_bent = (
        np.average(residuals**2, weights=fit.sample.weights[fit.rows]) < BETTER_FIT * plain.noise
    )
    if is_bent or not are_apart(ours, Fit(fit.sample, fit.target, fit.adjusted).estimates):
        return bent
    return None if are_apart(ours, plain.estimates, max) else ""
