"""Whether the exposure's levels can be compared, and how alike weighting makes them."""

import numpy as np
import pandas as pd

from blanketbench.checks.warning import TableWarning, flag
from blanketbench.core.words import some
from blanketbench.effects.fit import Fit
from blanketbench.effects.intervals import pool
from blanketbench.effects.results import ESTIMANDS, Case, Doubt, result_table
from blanketbench.effects.scores import LevelScores, SlopeScores

# A row lacks counterparts if a level is this much less likely for it than for an average row.
# Measured so, a level that is merely rare is no failure of overlap.
UNLIKELY = 0.05
MOST_LACKING = 0.05  # of the rows that are asked about
MOSTLY = 0.5  # of them; an effect that is guessed for more gets no figure
LEAST_FREE = 0.01  # of the exposure's variance, which the covariates must leave
BINS = np.linspace(0, 1, 21)


def balance_table(fit: Fit) -> pd.DataFrame:
    """Standardised differences, or for a number its correlations. A category gives its largest."""
    rows = []
    for place in fit.adjusted:
        imbalances = [
            _imbalance(scores, table.terms([place]).straight, table.column(fit.target.cause).values)
            for table, scores in zip(fit.tables, fit.scores, strict=True)
            if isinstance(scores, LevelScores | SlopeScores)
        ]
        if imbalances and imbalances[0].size:
            before, after = (max(gaps, key=abs) for gaps in np.mean(imbalances, axis=0))
            rows.append({"column": fit.sample.table.names[place], "before": before, "after": after})
    return result_table("balance", sorted(rows, key=lambda row: -abs(row["before"])))


def _imbalance(
    scores: LevelScores | SlopeScores, terms: np.ndarray, exposure: np.ndarray
) -> np.ndarray:
    """`[before or after, term]`"""
    if isinstance(scores, SlopeScores):
        centred = [
            values - values.mean(axis=0) for values in (terms, exposure, scores.exposure_residual)
        ]
        scaled, *exposures = (
            values / (np.linalg.norm(values, axis=0) + 1e-12) for values in centred
        )
        return np.array(exposures) @ scaled

    def means(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
        return weights @ values / (weights.sum(axis=1, keepdims=True) + 1e-300)

    variances = means(scores.is_at, terms**2) - means(scores.is_at, terms) ** 2
    spread = np.sqrt(np.maximum((variances[1:] + variances[0]) / 2, 1e-6))
    by_level = (means(weights, terms) for weights in (scores.is_at, scores.weights))
    return np.array([((means[1:] - means[0]) / spread).ravel() for means in by_level])


def propensity_histogram(fit: Fit) -> pd.DataFrame:
    """Each level's rows, by their chance of not being at the reference level."""
    scores, exposure = fit.scores[0], fit.sample.table.columns[fit.target.cause]
    if not isinstance(scores, LevelScores):
        return result_table("overlap")
    rows = []
    for level, is_at in zip(fit.target.contrasts.levels, scores.is_at, strict=True):
        shares = np.histogram(1 - scores.propensity[0, is_at], BINS)[0] / max(is_at.sum(), 1)
        rows += [
            {"level": exposure.label(level), "low": low, "high": high, "share": share}
            for low, high, share in zip(BINS[:-1], BINS[1:], shares, strict=True)
        ]
    return result_table("overlap", rows)


def find_poor_overlap(fit: Fit, balance: pd.DataFrame) -> Doubt | None:
    scores, exposure = fit.scores[0], fit.sample.table.names[fit.target.cause]
    if not isinstance(scores, LevelScores | SlopeScores) or balance.empty:
        return None
    largest = balance["before"].abs().max()
    unlike = balance["column"][balance["before"].abs() >= largest / 2].head(3).tolist()
    columns = [exposure, *unlike]
    if _free_share(scores, fit) < (UNLIKELY if isinstance(scores, LevelScores) else LEAST_FREE):
        message = (
            f"The covariates, above all {some(list(map(repr, unlike)))}, nearly determine "
            f"{exposure!r}. So hardly any rows overlap (positivity fails), and no effect can be "
            f"estimated. If {unlike[0]!r} is a recoding of the exposure, or came after it, give "
            f"{flag('exclude', unlike[0])}."
        )
        return Doubt(TableWarning("overlap", columns, message))
    if isinstance(scores, SlopeScores) or _lacking(scores, scores.estimand) <= MOST_LACKING:
        return None
    estimand = (
        "att" if len(scores.is_at) == 2 and _lacking(scores, "att") <= MOST_LACKING else "overlap"
    )
    others = [s._replace(estimand=estimand) for s in fit.scores if isinstance(s, LevelScores)]
    every_row = np.ones(len(scores.outcome), bool)
    answerable = fit.contrast(pool([other.moments(every_row) for other in others], fit.clusters))
    lacking = _lacking(scores, scores.estimand)
    message = (
        f"The levels of {exposure!r} overlap poorly, above all in {some(list(map(repr, unlike)))}: "
        f"{lacking:.0%} of the rows asked about have no counterpart at another level, so the "
        f"effect is extrapolated for them. To avoid that, give --estimand {estimand}."
    )
    case = Case(ESTIMANDS[estimand], flag("estimand", estimand), answerable)
    return Doubt(TableWarning("overlap", columns, message), [case], is_mild=lacking <= MOSTLY)


def _free_share(scores: LevelScores | SlopeScores, fit: Fit) -> float:
    """How much of the exposure's variation the covariates leave."""
    if isinstance(scores, SlopeScores):
        return scores.exposure_residual.var() / (
            fit.tables[0].column(fit.target.cause).values.var() or 1
        )
    shares = np.maximum(scores.is_at.mean(axis=1), 1e-9)
    return float(scores._replace(estimand="overlap").tilt.mean() * np.sum(1 / shares))


def _lacking(scores: LevelScores, estimand: str) -> float:
    is_unlikely = scores.propensity < UNLIKELY * scores.is_at.mean(axis=1, keepdims=True)
    if estimand == "att":
        return float(is_unlikely[0, scores.is_at[1]].mean())
    return float(is_unlikely.any(axis=0).mean()) if estimand == "ate" else 0.0
