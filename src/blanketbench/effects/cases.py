"""Where an unplaced column changes the answer: one answer for each order, and never their mean."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from blanketbench.checks.warning import flag
from blanketbench.core.words import some
from blanketbench.effects.fit import Fit
from blanketbench.effects.standardisation import regression_scores
from blanketbench.models.regression import least_squares, residuals, with_intercept

APART = 1.0  # standard errors between two answers; any nearer lies well inside the other's interval
CARRIED = 0.9  # of a shift, by the columns that are named for it
MOST_NAMED = 3


class LabelledCase(NamedTuple):
    condition: str
    settle_with: str
    fit: Fit


def order_cases(
    leading: Fit,
    doubtful: Sequence[int],
    refit: Callable[[tuple[int, ...]], Fit],
) -> list[LabelledCase]:
    """Nothing, if all orders agree. The `doubtful` columns may have come after the exposure."""
    if not doubtful:
        return []
    every, fits = sorted({*leading.adjusted, *doubtful}), [leading]
    shifts = _shifts(leading, every, doubtful)
    tried = {leading.adjusted}
    for left_out in [[], *_extremes(shifts)]:
        adjusted = tuple(column for column in every if column not in left_out)
        if adjusted not in tried:
            tried.add(adjusted)
            fit = refit(adjusted)
            if all(_differ(fit, kept) for kept in fits):
                fits.append(fit)
    if len(fits) == 1:
        return []
    contested = {
        column: abs(shift)
        for column, shift in shifts.items()
        if len({column in fit.adjusted for fit in fits}) > 1
    }
    return [_labelled(fit, _carriers(contested)) for fit in fits]


def _differ(one: Fit, other: Fit) -> bool:
    pairs = zip(one.estimates, other.estimates, strict=True)
    return any(abs(a.effect - b.effect) > APART * min(a.error, b.error) for a, b in pairs)


def _shifts(fit: Fit, every: Sequence[int], doubtful: Sequence[int]) -> dict[int, float]:
    """Standard errors by which leaving each out would move a regression (Gelbach, 2016)."""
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
    return dict(zip(doubtful, most_moved.tolist(), strict=True))


def _extremes(shifts: Mapping[int, float]) -> Iterator[list[int]]:
    """The columns to leave out for the highest answer, and for the lowest. Together they cancel."""
    for sign in (1, -1):
        side = {column: sign * shift for column, shift in shifts.items() if sign * shift > 0}
        if sum(side.values()) > APART / 2:
            yield _carriers(side)


def _carriers(sizes: Mapping[int, float]) -> list[int]:
    ranked = sorted(sizes, key=lambda column: -sizes[column])
    totals = np.cumsum([sizes[column] for column in ranked])
    return ranked[: np.searchsorted(totals, CARRIED * totals[-1]) + 1]


def _labelled(fit: Fit, contested: Sequence[int]) -> LabelledCase:
    names = fit.sample.table.names
    exposure = names[fit.target.cause]
    first = [names[column] for column in contested if column in fit.adjusted]
    after = [names[column] for column in contested if column not in fit.adjusted]
    words = [f"{some(first, MOST_NAMED)} came first"] if first else []
    words += [f"{some(after, MOST_NAMED)} came after {exposure}"] if after else []
    flags = [flag("adjust", *first)] if first else []
    flags += [flag("forbid", name, exposure) for name in after]
    if len(first) > MOST_NAMED and len(fit.adjusted) + len(after) == len(names) - 2:
        words = [f"only {words[-1]}" if after else "all other columns came first"]
        flags[0] = "--adjust-all"
    return LabelledCase("if " + ", and ".join(words), " ".join(flags), fit)
