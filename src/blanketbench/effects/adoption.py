"""An exposure that groups take up and keep. The exposed rows are compared with what the unexposed
predict of them (Borusyak, Jaravel and Spiess, 2024), and so never with each other."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import splu

from blanketbench.core.case import Dependence
from blanketbench.effects.fit import Fit, Scores
from blanketbench.effects.intervals import Estimate, Moments, effective_rows, pool
from blanketbench.effects.linear import LinearScores, panel_variance, spent

MOST_BEFORE, MOST_SINCE = 5, 20  # periods that are shown
RIDGE = 1e-7  # the fixed effects share an intercept


def periods_since(is_on: np.ndarray, ties: Dependence) -> np.ndarray | None:
    """Since the row's group took it up, or NaN if it never did. None if any group gave it up."""
    if ties.groups is None or ties.periods is None:
        return None
    first = pd.Series(np.where(is_on, ties.periods, np.nan)).groupby(ties.groups).transform("min")
    since = ties.periods - first.to_numpy()
    return since if np.array_equal(since >= 0, is_on) else None


def is_predictable(ties: Dependence, held: np.ndarray, is_off: np.ndarray) -> np.ndarray:
    """Whether those rows settle what each row's fixed effects and terms add up to."""
    terms, _, solve = _fitted(ties, held, is_off * 1.0)
    unsettled = RIDGE * solve(np.random.default_rng(0).uniform(1, 2, terms.shape[1]))
    return np.abs(terms @ unsettled) < 1e-3


def _fitted(ties: Dependence, held: np.ndarray, weights: np.ndarray) -> tuple[Any, Any, Any]:
    """The sparse terms, the same with their weights, and the solver of their normal equations."""
    rows, kinds = np.arange(len(held)), np.atleast_2d(np.array(ties.fixed_effects))
    levels = [sparse.csr_array((np.ones(len(rows)), (rows, kind))) for kind in kinds]
    terms = sparse.hstack([*levels, sparse.csr_array(held)], format="csr")
    weighted = terms.multiply(weights[:, None]).tocsr()
    gram = terms.T @ weighted + RIDGE * sparse.eye_array(terms.shape[1])
    return terms, weighted, splu(gram.tocsc()).solve


class _Imputed:
    def __init__(self, linear: LinearScores) -> None:
        ties, rows, is_on = linear.ties, np.arange(len(linear.cause)), linear.cause[:, 0] == 1
        since = periods_since(is_on, ties)
        if since is None and (since := periods_since(~is_on, ties)) is not None:  # it is given up
            linear, is_on = linear._replace(outcomes=-linear.outcomes), ~is_on
        self.since = np.zeros(len(rows)) if since is None else since
        self.linear, self.is_on, self.population = linear, is_on, linear.population * is_on
        self.terms, self.unexposed, self.solve = _fitted(
            ties, linear.held, linear.population * ~is_on
        )
        outcome = linear.outcomes[:, 0] - linear.outcomes.mean()
        self.gains = outcome - self.terms @ self.solve(self.unexposed.T @ outcome)

    def moments(self, chosen: np.ndarray) -> Moments:
        shares = self.population * chosen / (self.population @ chosen + 1e-300)
        levers = shares - self.unexposed @ self.solve(self.terms.T @ shares)
        ties, by_time = self.linear.ties, pd.Series(self.gains).groupby(self.since)
        # An effect that grows with time is no noise. A lone row has only the others to go by.
        count, effect = by_time.transform("size").to_numpy(), shares @ self.gains
        spread = (self.gains - by_time.transform("mean").to_numpy()) * count / (count - 1 + 1e-9)
        residuals = self.gains * spent(ties.take(~self.is_on))
        influence = levers * np.where(
            self.is_on, np.where(count > 1, spread, self.gains - effect), residuals
        )
        least = panel_variance(levers, np.where(self.is_on, np.nan, residuals), ties)
        rows = np.maximum(effective_rows(levers[None] ** 2), 1)
        return Moments(np.array([effect]), influence[None], rows, least)


class UnexposedFit(Fit):
    @cached_property
    def scores(self) -> Sequence[Scores]:
        return [_Imputed(self.regression(table).linear()) for table in self.tables]

    def by_period(self) -> dict[float, Estimate]:
        """Before the start, each is against the periods before those, and should be near 0."""
        imputed = [scores for scores in self.scores if isinstance(scores, _Imputed)]
        since, is_off = imputed[0].since, ~imputed[0].is_on
        before = np.unique(since[since < 0])[1:][-MOST_BEFORE:]
        leads = [one.linear._replace(cause=(since[:, None] == before) * 1.0) for one in imputed]
        found = (
            pool([one.moments(is_off) for one in leads], self.clusters).estimates()
            if len(before)
            else []
        )
        after = np.unique(since[since >= 0])[:MOST_SINCE]
        found += [self.pooled_in(since == period).estimate(0) for period in after]
        return dict(zip([*before, *after], found, strict=True))
