"""Censored times: the risk by a horizon as an outcome like any other, and the hazard ratio."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.case import Dependence, Design
from blanketbench.core.centring import less_group_means
from blanketbench.core.errors import InputError
from blanketbench.core.table import Table
from blanketbench.effects.intervals import Moments
from blanketbench.effects.linear import LinearScores
from blanketbench.effects.terms import Terms, independent

STILL_FOLLOWED = 0.25  # of each level's rows, at the default horizon
FEWEST_AT_RISK = 5
MOST_TERMS, EVENTS_A_TERM = 30, 10  # in the models of the event and of censoring
MOST_TIMES, INTERVALS = 100, 100  # distinct times in a Cox model; steps up to a horizon
LARGEST_SLOPE = 10  # for one deviation of a term; a steeper one has run away
PLAIN_Z = 2.5  # of a curve that is used
LEAST_CHANCE = 0.02  # of being still followed, or still free of the event


def strata_of(table: Table, exposure: Sequence[int]) -> np.ndarray:
    """Each level of an exposure may have been followed for another time."""
    columns = [table.columns[place] for place in exposure if table.columns[place].is_category]
    return np.maximum(columns[0].places(), 0) if columns else np.zeros(table.rows, int)


def choose_horizon(design: Design, strata: np.ndarray, given: float | None) -> float:
    assert design.times is not None
    followed = [design.times[(strata == s) & ~np.isnan(design.times)] for s in np.unique(strata)]
    followed = [np.sort(times) for times in followed if len(times) >= 4 * FEWEST_AT_RISK] or [
        np.sort(design.times[~np.isnan(design.times)])
    ]
    latest = min(times[-FEWEST_AT_RISK] for times in followed)
    if given is None:
        usual = min(np.quantile(times, 1 - STILL_FOLLOWED) for times in followed) or latest
        step = 10.0 ** (np.floor(np.log10(max(usual, 1e-9))) - 1)
        return float(f"{np.floor(usual / step + 1e-9) * step:.2g}")
    if not 0 < given <= latest:
        raise InputError(
            f"--horizon must be above 0, and at most {latest:,.6g}: few rows last longer"
        )
    return float(given)


class FollowUp:
    def __init__(self, design: Design, terms: Terms, strata: np.ndarray) -> None:
        assert design.times is not None and design.events is not None
        self.known = known = ~np.isnan(design.times)
        self.times, self.events, self.strata = (
            design.times[known],
            design.events[known],
            strata[known],
        )
        self.event_rates, self.censoring_rates = (
            _relative_rates(self.times, ends, Terms(*(t[known] for t in terms)), self.strata)
            for ends in (self.events, 1 - self.events)
        )

    def had_event(self, horizons: np.ndarray) -> np.ndarray:
        """`[horizon, row]`: values whose mean is the risk by then, if either of two Cox models is
        right: that of the event, or that of censoring (Rubin and van der Laan, 2007)."""
        within = self.times[self.times < horizons.max()]
        steps = (
            np.quantile(within, np.linspace(0, 1, INTERVALS), method="lower") if len(within) else []
        )
        ends = np.unique(np.r_[steps, horizons])
        last = np.searchsorted(ends, self.times)
        surviving, followed = np.ones((2, len(self.times)))
        martingale, values = (
            np.zeros(len(self.times)),
            np.full((len(horizons), len(self.known)), np.nan),
        )
        for step, end in enumerate(ends):
            is_censored = (last == step) & (self.events == 0) & (self.times < end)
            had_it = (last == step) & (self.events == 1)
            at_risk = (last >= step) - is_censored / 2  # as in a life table
            hazard = self._hazard(had_it, at_risk, self.event_rates)
            leaving = self._hazard(
                (last == step) & ~had_it, (last >= step) * 1.0, self.censoring_rates
            )
            early = self._hazard(is_censored, (last >= step) * 1.0, self.censoring_rates)
            surviving *= 1 - hazard
            chance = np.maximum(surviving, LEAST_CHANCE) * np.maximum(
                followed * (1 - early / 2), LEAST_CHANCE
            )
            martingale += (had_it - at_risk * hazard) / chance
            followed *= 1 - leaving
            values[np.ix_(horizons == end, self.known)] = 1 - surviving * (1 - martingale)
        return values

    def _hazard(self, ended: np.ndarray, at_risk: np.ndarray, rates: np.ndarray) -> np.ndarray:
        """By Breslow's estimate, in each stratum."""
        baseline = np.bincount(self.strata, ended) / (
            np.bincount(self.strata, at_risk * rates) + 1e-9
        )
        return np.minimum(baseline[self.strata] * rates, 1 - 1e-6)


def log_hazard_ratios(design: Design, scores: LinearScores) -> Moments:
    """By Cox's model, with a baseline for each fixed effect. Each row's influence is its score
    residual's, so clusters can be summed."""
    assert design.times is not None and design.events is not None
    fixed, count, spread = (
        scores.ties.fixed_effects,
        scores.cause.shape[1],
        scores.cause.std(axis=0),
    )
    strata = (
        None if fixed is None else np.unique(np.atleast_2d(fixed), axis=1, return_inverse=True)[1]
    )
    _, cause, held = scores._replace(ties=Dependence(groups=strata)).within()
    fitted = _cox(design.times, design.events, np.hstack([cause / spread, held]), strata, "efron")
    influence, rows = np.zeros((count, len(cause))), np.full(count, design.events.sum())
    if fitted is None:
        return Moments(np.full(count, np.nan), influence, rows)
    covariance = fitted.cov_params()[:count] / spread[:, None]
    if scores.ties.blocks is not None:
        influence = covariance @ np.nan_to_num(fitted.score_residuals).T
    return Moments(fitted.params[:count] / spread, influence, rows, covariance.diagonal() / spread)


def _relative_rates(
    times: np.ndarray, ends: np.ndarray, given: Terms, strata: np.ndarray
) -> np.ndarray:
    terms = less_group_means(np.hstack(given).T, strata).T.clip(-6, 6)
    # Martingale residuals, of the model with no terms.
    rises = pd.Series(ends).groupby(times).agg(["sum", "size"])
    residuals = ends - (rises["sum"] / rises["size"][::-1].cumsum()).cumsum()[times].to_numpy()
    telling = np.abs(residuals @ terms) / (np.sqrt(residuals**2 @ terms**2) + 1e-9)
    is_used = (np.arange(len(telling)) < given.straight.shape[1]) | (telling > PLAIN_Z)
    used = np.flatnonzero(is_used)[independent(terms[:, is_used])]
    used = used[np.argsort(-telling[used])[: min(MOST_TERMS, int(ends.sum()) // EVENTS_A_TERM)]]
    fitted = _cox(times, ends, terms[:, used], strata, "breslow") if len(used) else None
    return np.exp((terms[:, used] @ fitted.params).clip(-5, 5)) if fitted else np.ones(len(times))


def _cox(times: np.ndarray, ends: np.ndarray, terms: np.ndarray, strata: Any, ties: str) -> Any:
    """None if it has no peak."""
    from statsmodels.duration.hazard_regression import PHReg  # slow to import

    # Its cost grows with the distinct times, so close ones are taken as ties.
    ranks = np.searchsorted(np.quantile(times, np.linspace(0, 1, MOST_TIMES)), times) + 1.0
    for method in ("newton", "lbfgs"):  # the first is quicker, but can overshoot
        with warnings.catch_warnings(action="ignore"), suppress(np.linalg.LinAlgError, ValueError):
            model = PHReg(ranks, terms, ends, strata=strata, ties=ties)
            options = {"tol": 0.01, "maxiter": 8} if method == "newton" else {}
            fitted = model.fit(method=method, **options)
            if np.isfinite(fitted.bse).all() and np.abs(fitted.params).max() < LARGEST_SLOPE:
                return fitted
    return None
