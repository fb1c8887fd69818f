"""Panels and series: an exposure that is taken up and kept, and whether the past matters."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from blanketbench.core.centring import less_group_means
from blanketbench.core.table import Scale
from blanketbench.core.words import counted
from blanketbench.effects.adoption import is_predictable, periods_since
from blanketbench.effects.panels import is_short
from blanketbench.effects.plan import Role, Unsettled
from blanketbench.effects.sample import Sample
from blanketbench.planning.draft import Draft, straight
from blanketbench.planning.keys import key_of

FALSE_SIGNS = 0.01  # the chance that the past seems to matter when it does not


def settle_adoption(draft: Draft) -> bool:
    """Whether the exposed rows are compared with the unexposed alone. Where groups start at
    different times, fixed effects would compare late starters with early ones (Goodman-Bacon,
    2021)."""
    ties, exposure = draft.rows.dependence, draft.column(draft.exposure)
    if ties.fixed_effects is None or exposure.scale != Scale.BINARY or draft.question.instrument:
        return False
    is_on, since = _adoption(draft)
    if since is not None:
        _leave_out_leads(draft, since)
    is_staggered = since is not None and len(np.unique(_starts(draft, since))) > 1
    if not is_staggered and draft.question.estimand != "att":
        return False
    unknown = exposure.gaps | draft.column(draft.outcome).gaps
    is_off = ~is_on & ~unknown
    for column in draft.having(Role.ADJUSTED):
        if len(column.take(is_off).levels) < min(2, len(column.levels)):
            draft.assign(column.name, Role.LEFT_OUT, "it varies only among the exposed rows")
    has_match = is_predictable(ties, straight(draft.having(Role.ADJUSTED), len(is_on)), is_off)
    if not (is_on & has_match & ~unknown).any():
        raise Unsettled([draft.exposure], "No exposed row has unexposed ones to be compared with.")
    draft.leave_out(unknown, "that lack it or the exposure")
    draft.leave_out(~has_match[~unknown], "that have no unexposed controls")
    if is_staggered:
        draft.remark(draft.exposure, "groups adopt it at different times, and keep it")
    return True


def _leave_out_leads(draft: Draft, since: np.ndarray) -> None:
    """Such as a column that marks the year before the start."""
    timing, known = key_of("", np.nan_to_num(since, nan=0.5)), ~draft.column(draft.exposure).gaps
    if timing.levels * 2 > len(since):
        return
    for column in draft.having(Role.ADJUSTED):
        is_lead = (
            column.scale == Scale.BINARY and np.nanstd(column.values[known][~(since < 0)]) == 0
        )
        if len(column.levels) > 1 and (is_lead or timing.fixes(column.values[known])):
            draft.assign(column.name, Role.LEFT_OUT, f"it restates when {draft.exposure} began")


def _adoption(draft: Draft) -> tuple[np.ndarray, np.ndarray | None]:
    """Which rows have it, and for the known ones the periods since; None unless it is kept."""
    exposure = draft.column(draft.exposure)
    known = ~exposure.gaps
    for level in exposure.levels[::-1] if len(exposure.levels) == 2 else ():
        is_on = exposure.values == level
        if (since := periods_since(is_on[known], draft.rows.dependence.take(known))) is not None:
            return is_on, since
    return exposure.values == exposure.levels[-1], None


def _starts(draft: Draft, since: np.ndarray) -> np.ndarray:
    """Of the groups that were seen before they started."""
    periods = np.array(draft.rows.dependence.periods)[~draft.column(draft.exposure).gaps]
    return (periods - since)[since < 0]


def settle_past(draft: Draft, seed: int) -> int:
    """It returns the last lag that gets a figure."""
    rows = draft.rows
    if not rows.table.lags:
        return 0
    lagged, time = rows.take(rows.has_past), draft.taken_by("time")
    if rows.dependence.periods is not None:
        leading = [rows.table.names.index(name) for name in (draft.outcome, draft.exposure)]
        present = [rows.table.names.index(column.name) for column in draft.having(Role.ADJUSTED)]
        is_step = _adoption(draft)[1] is not None
        if is_step or not (
            rows.are_lags_given or _past_matters(Sample(lagged, leading, seed), present)
        ):
            draft.rows = rows._replace(table=rows.table.present)
            why = "a step that happens once has none" if is_step else "they add nothing clear"
            draft.remark(draft.exposure, f"no lags are used, since {why}")
            _note_feedback(draft)
            return 0
    draft.leave_out(~rows.has_past, "that lack the earlier time steps")
    if time:
        draft.remark(time, f"every column's last {counted(rows.table.lags, 'step')} are held fixed")
    _note_feedback(draft)
    return 0 if _is_one_step(draft) else rows.table.lags


def _note_feedback(draft: Draft) -> None:
    if is_short(draft.rows.dependence):
        draft.remark(draft.exposure, "it assumes that past outcomes do not drive the exposure")


def _is_one_step(draft: Draft) -> bool:
    values = pd.Series(draft.column(draft.exposure).values, draft.rows.dependence.steps).dropna()
    return np.count_nonzero(np.diff(values.sort_index())) == 1


def held_past(draft: Draft) -> list[int]:
    """The table's given columns: lags, the calendar, and the flags of experiments."""
    table, held = draft.rows.table, []
    for place, (name, _) in enumerate(table.origins):
        is_key = name in draft.lines and draft.lines[name].role in (Role.FIXED, Role.CLUSTER)
        if place >= len(table.present.columns) and not is_key:
            held += [] if name == draft.exposure and _is_one_step(draft) else [place]
    return held


def _past_matters(sample: Sample, present: Sequence[int]) -> bool:
    """Whether an earlier exposure plainly moves the outcome, or another column's past moves both.

    If not, lags only cost a panel its first waves, and split a slow exposure's effect into noise.
    """
    (outcome, cause), origins = sample.leading, sample.table.origins
    of_outcome, of_cause, of_others = (
        [place for place, origin in enumerate(origins) if origin.lag and origin.name in names]
        for names in ({origins[c].name for c in kind} for kind in ([outcome], [cause], present))
    )
    feedback = [] if is_short(sample.dependence) else of_outcome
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
