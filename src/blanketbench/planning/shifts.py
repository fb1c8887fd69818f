"""How far each column of unknown order moves an answer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from blanketbench.effects.fit import Fit
from blanketbench.effects.intervals import Estimate
from blanketbench.effects.standardisation import regression_scores
from blanketbench.models.regression import least_squares, residuals, with_intercept

APART = 1.0  # standard errors between two answers; any nearer lies well inside the other's interval
CARRIED = 0.9  # of a shift, by the columns that are named for it
UNRELATED = 0.01  # the p-value above which the exposure is as if drawn by lot


class Shifts(NamedTuple):
    by_column: dict[str, float]
    is_unrelated: bool  # to the exposure, so that they move it only by chance


def differ(one: Sequence[Estimate], other: Sequence[Estimate]) -> bool:
    pairs = zip(one, other, strict=True)
    return any(abs(a.effect - b.effect) > APART * min(a.error, b.error) for a, b in pairs)


def shifts_of(fit: Fit, doubtful: Sequence[int]) -> Shifts:
    """Standard errors by which leaving each out would move a regression (Gelbach, 2016)."""
    every = sorted({*fit.adjusted, *doubtful})
    table = next(fit.sample.completions([fit.target.cause, *every], fit.rows))
    sure = [column for column in every if column not in doubtful]
    scores = regression_scores(
        table, fit.target.cause, sure, fit.target.contrasts.levels, fit.outcome
    )
    blocks = [np.hstack(table.terms([column])) for column in doubtful]
    held = with_intercept(scores.within(np.hstack(scores.held)))
    cause, terms, outcome = (
        residuals(held, scores.within(term))
        for term in (scores.cause, np.hstack(blocks), scores.outcome[:, None])
    )
    slopes = least_squares(np.hstack([terms, cause]), outcome[:, 0], ridge=1e-3)[: terms.shape[1]]
    errors = np.array([estimate.error for estimate in fit.estimates])[:, None] + 1e-300
    by_term = least_squares(cause, terms) * slopes * (scores.unit or 1) / errors
    owners = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    by_contrast = [np.bincount(owners, terms, len(blocks)) for terms in by_term]
    most_moved = max(by_contrast, key=lambda total: np.abs(total).sum())
    names, explained = (
        fit.sample.table.names,
        1 - residuals(terms, cause).var(axis=0) / cause.var(axis=0),
    )
    p_value = chdtrc(max(terms.shape[1], 1), len(cause) * explained.max()) * cause.shape[1]
    by_name = {names[n]: shift for n, shift in zip(doubtful, most_moved.tolist(), strict=True)}
    return Shifts(by_name, is_unrelated=p_value > UNRELATED)


def extremes(shifts: Mapping[str, float]) -> Iterator[list[str]]:
    """The columns to leave out for the highest answer, and for the lowest. Together they cancel."""
    for sign in (1, -1):
        side = {column: sign * shift for column, shift in shifts.items() if sign * shift > 0}
        if sum(side.values()) > APART / 2:
            yield _carriers(side)


def _carriers(sizes: Mapping[str, float]) -> list[str]:
    ranked = sorted(sizes, key=lambda column: -sizes[column])
    totals = np.cumsum([sizes[column] for column in ranked])
    return ranked[: np.searchsorted(totals, CARRIED * totals[-1]) + 1]
