"""Whether a panel's effect needs its past held fixed, or plain fixed effects will do."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import stdtrit

from blanketbench.core.case import AllRows
from blanketbench.core.centring import less_group_means
from blanketbench.effects.fit import Fit
from blanketbench.effects.order import place_columns
from blanketbench.effects.panels import is_short, without_past
from blanketbench.effects.question import Question
from blanketbench.effects.sample import Sample

FALSE_SIGNS = 0.01  # the chance that the past seems to matter when it does not


def choose_sample(rows: AllRows, question: Question, seed: int) -> tuple[Sample, Sample | None]:
    """The sample to use and, of a panel, the one without its past. They may be the same."""
    leading = [rows.table.names.index(name or "") for name in question[:2]]
    sample_of = partial(Sample, leading=leading, seed=seed, horizon=question.horizon)
    if not rows.table.lags:
        return sample_of(rows), None
    lagged = sample_of(rows.take(rows.has_past))
    if rows.dependence.periods is None:
        return lagged, None
    plain = sample_of(without_past(rows))
    before, _, unplaced = place_columns(plain.table, rows.knowledge, question)
    needs_past = rows.are_lags_given or _past_matters(lagged, [*before, *unplaced])
    return lagged if needs_past else plain, plain


def past_note(fit: Fit, plain: Sample, contrast: int) -> str:
    if fit.sample is plain:
        return "Earlier periods add nothing clear; --lags gives each an effect of its own."
    present = [place for place in fit.adjusted if place < len(plain.table.columns)]
    return (
        "This is in the same period, with the past held fixed. Plain fixed effects, which mix "
        f"in the past, give {Fit(plain, fit.target, present).estimates[contrast]}."
    )


def _past_matters(sample: Sample, present: Sequence[int]) -> bool:
    """Whether an earlier exposure plainly moves the outcome, or another column's past moves both.

    If not, lags only cost a panel its first waves, and split a slow exposure's effect into noise.
    """
    (outcome, cause), origins = sample.leading, sample.table.origins
    of_outcome, of_cause, of_others = (
        [place for place, origin in enumerate(origins) if origin.lag and origin.name in names]
        for names in ({origins[c].name for c in kind} for kind in ([outcome], [cause], present))
    )
    feedback = [] if is_short(sample) else of_outcome
    on_outcome = _z_scores(sample, outcome, [cause, *present, *of_cause, *of_others])
    on_cause = _z_scores(sample, cause, [*present, *of_cause, *of_others, *feedback])
    signs = [
        *(on_outcome[place] for place in of_cause),
        *(min(on_outcome[place], on_cause[place]) for place in of_others),
        *(on_cause[place] for place in feedback),
    ]
    freedom = len(np.unique(np.array(sample.dependence.groups))) - 1
    return max(signs) > -stdtrit(freedom, FALSE_SIGNS / 2 / len(signs))


def _z_scores(sample: Sample, target: int, inputs: Sequence[int]) -> dict[int, float]:
    """Each input's largest, in one regression with fixed effects and errors clustered by group."""
    values = sample.table.columns[target].values
    known = ~np.isnan(values)
    ties = sample.dependence.take(known)
    assert ties.groups is not None and ties.fixed_effects is not None
    terms = [np.nan_to_num(sample.known_terms(place).straight[known]) for place in inputs]
    within = less_group_means(np.column_stack([*terms, values[known]]).T, ties.fixed_effects).T
    by_row = np.linalg.pinv(within[:, :-1], 1e-6)
    slopes = by_row @ within[:, -1]
    influence = by_row * (within[:, -1] - within[:, :-1] @ slopes)
    errors = np.linalg.norm([np.bincount(ties.groups, row) for row in influence], axis=1)
    owners = np.repeat(inputs, [part.shape[1] for part in terms])
    z_scores = np.abs(slopes) / (errors + 1e-9)
    return {place: z_scores[owners == place].max(initial=0) for place in inputs}
