"""Censored times: the risk by a horizon as an outcome like any other, and the hazard ratio."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from blanketbench.core.case import Design
from blanketbench.core.centring import less_group_means
from blanketbench.core.errors import InputError
from blanketbench.core.table import Table
from blanketbench.effects.intervals import Moments

STILL_FOLLOWED = 0.25  # of each level's rows, at the default horizon
FEWEST_AT_RISK = 5
MOST_TERMS, EVENTS_A_TERM = 30, 10  # in the models of the event and of censoring
MOST_TIMES, INTERVALS = 300, 100  # distinct times in a Cox model; steps up to a horizon
MOST_STEPS, SETTLED = 20, 1e-4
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
        return float(f"{usual // step * step:.2g}")
    if not 0 < given <= latest:
        raise InputError(
            f"--horizon must be above 0, and at most {latest:,.6g}: few rows last longer"
        )
    return float(given)


class FollowUp:
    def __init__(self, design: Design, terms: np.ndarray, strata: np.ndarray) -> None:
        assert design.times is not None and design.events is not None
        self.known = known = ~np.isnan(design.times)
        self.times, self.events, self.strata = (
            design.times[known],
            design.events[known],
            strata[known],
        )
        self.event_rates, self.censoring_rates = (
            _relative_rates(self.times, ends, terms[known], self.strata)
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
        surprise, values = (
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
            surprise += (had_it - at_risk * hazard) / chance
            followed *= 1 - leaving
            values[np.ix_(horizons == end, self.known)] = 1 - surviving * (1 - surprise)
        return values

    def _hazard(self, ended: np.ndarray, at_risk: np.ndarray, rates: np.ndarray) -> np.ndarray:
        """By Breslow's estimate, in each stratum."""
        baseline = np.bincount(self.strata, ended) / (
            np.bincount(self.strata, at_risk * rates) + 1e-9
        )
        return np.minimum(baseline[self.strata] * rates, 1 - 1e-6)


def log_hazard_ratios(design: Design, cause: np.ndarray, held: np.ndarray) -> Moments:
    """By Cox's model. Each row's influence is its score residual's, so clusters can be summed."""
    assert design.times is not None and design.events is not None
    terms = np.hstack([cause, held[:, _independent(np.hstack([cause, held]))[cause.shape[1] :]]])
    model, slopes = _cox(design.times, design.events, terms, None)
    covariance = np.linalg.pinv(-model.hessian(slopes))[: cause.shape[1]]
    influence = covariance @ np.nan_to_num(model.score_residuals(slopes)).T
    rows = np.full(cause.shape[1], design.events.sum())
    return Moments(slopes[: cause.shape[1]], influence, rows, covariance.diagonal())


def _relative_rates(
    times: np.ndarray, ends: np.ndarray, terms: np.ndarray, strata: np.ndarray
) -> np.ndarray:
    terms = less_group_means(terms.T, strata).T.clip(-6, 6)
    terms = terms[:, _independent(terms)]
    telling = np.abs((ends - ends.mean() * times / times.mean()) @ terms)
    terms = terms[:, np.argsort(-telling)[: min(MOST_TERMS, int(ends.sum()) // EVENTS_A_TERM)]]
    if not terms.shape[1]:
        return np.ones(len(times))
    return np.exp(np.nan_to_num(terms @ _cox(times, ends, terms, strata)[1]).clip(-5, 5))


def _independent(terms: np.ndarray) -> np.ndarray:
    sizes = np.zeros(terms.shape[1])
    diagonal = np.diagonal(np.linalg.qr(terms - terms.mean(axis=0), mode="r"))
    sizes[: len(diagonal)] = np.abs(diagonal)
    return sizes > 1e-4 * np.sqrt(len(terms))


def _cox(
    times: np.ndarray, ends: np.ndarray, terms: np.ndarray, strata: np.ndarray | None
) -> tuple[Any, np.ndarray]:
    from statsmodels.duration.hazard_regression import PHReg  # slow to import

    # Its cost grows with the distinct times, so close ones are taken as ties.
    ranks = np.searchsorted(np.quantile(times, np.linspace(0, 1, MOST_TIMES)), times) + 1.0
    model, slopes = PHReg(ranks, terms, ends, strata=strata), np.zeros(terms.shape[1])
    ridge = 1e-3 * np.eye(len(slopes))  # keeps a slope finite where a level has no event
    with warnings.catch_warnings(action="ignore"):
        for _ in range(MOST_STEPS):
            gradient = model.score(slopes) - ridge @ slopes
            step = np.linalg.solve(ridge - model.hessian(slopes), gradient)
            slopes += step / max(1, np.abs(step).max())
            if step @ gradient < SETTLED:
                break
    return model, slopes
