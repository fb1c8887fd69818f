"""Times of follow-up: whether the outcome is one, which value is the event, and their layout.

A name is no evidence of a cause. Here it only prompts a question, or spares one.
"""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from blanketbench.checks.design import LEAST_DROP, could_be_time, drop_in_events
from blanketbench.checks.warning import flag, some_of
from blanketbench.core.table import Column, Scale
from blanketbench.effects.plan import Role, Unsettled
from blanketbench.planning.draft import BEYOND_CHANCE, Draft
from blanketbench.planning.restated import is_function

_EDGE = r"(?:(?<![a-z])|(?<=[a-z])(?=(?-i:[A-Z])))"
A_TIME = re.compile(
    rf"time|surv|follow|{_EDGE}(days?|weeks?|months?|years?|yrs|dur\w*|tenure|tte|t|os|pfs|dfs|"
    r"rfs|stop|fu)(?![a-z])",
    re.IGNORECASE,
)
A_FOLLOW_UP = re.compile(r"^(fu?|d|os|surv\w*)?[\W_]?time$|follow", re.IGNORECASE)
AN_EVENT = re.compile(
    rf"event|{_EDGE}(dead|died|death|deceased|fail|relaps|recur|churn|arrest|progress|observed|"
    r"left$|quit$|exit|drop\w*out|default|cancel|readmi|discharged)",
    re.IGNORECASE,
)
A_STATUS = re.compile(
    r"^((vital|os|pfs|dfs|rfs|surv\w*|fu?|d|patient)[\W_]?)?stat(us)?$|^(delta|outcome)$",
    re.IGNORECASE,
)
NO_EVENT = re.compile(
    r"censored|censoring|alive|surviv|living|retained|active|lost|still|remain|ongoing|enrolled",
    re.IGNORECASE,
)
EITHER = re.compile(rf"{_EDGE}(cens(?!us)|cnsr)", re.IGNORECASE)  # such a column is coded both ways
NEARLY_ALL = 0.9  # of the longest tenth of the times
COMPETING = (
    "Competing events are not supported: recode the column as 1 for any event, or for the one "
    "whose hazard you want, and 0 otherwise."
)


def settle_follow_up(draft: Draft) -> None:
    design = draft.rows.design
    if design.times is None or design.events is None:
        return _ask_if_censored(draft)
    for name, _, is_stated, _, (*others, event) in draft.aside("event"):
        if len(others) > 1:
            raise Unsettled([name], f"{name!r} holds {some_of([*others, event])}. {COMPETING}")
        if not is_stated and others[0] and _is_in_doubt(name, event, design.times, design.events):
            raise Unsettled(
                [name],
                f"Which value of {name!r} means that the event was seen? The other means that "
                f"the time was censored. Give {_value(event)} or {_value(others[0])}.",
            )
        draft.remark(
            name, f"{event} is the event" + f", and {others[0]} is censored" * bool(others[0])
        )
    return _refuse_other_layouts(draft, design.times, design.events)


def _value(label: str) -> str:
    return flag("event-value", label)


def _is_in_doubt(name: str, event: str, times: np.ndarray, events: np.ndarray) -> bool:
    """The longest times are usually censored."""
    drop = drop_in_events(times, events)[0]
    is_last = times == np.nanmax(times)
    ends_at_once = is_last.sum() >= BEYOND_CHANCE and events[is_last].all() and drop < 0
    is_plain = event.lstrip("-").isdecimal() or event in ("yes", "y", "true")
    if NO_EVENT.search(name) or not is_plain or ends_at_once:
        return True
    return drop <= 0 if EITHER.search(name) else drop < 0 and not AN_EVENT.search(name)


def _ask_if_censored(draft: Draft) -> None:
    outcome, aside = draft.column(draft.outcome), {draft.exposure, draft.lever, *draft.vouched}
    others = [
        c for c in draft.rows.table.present.columns if c.name not in aside and c is not outcome
    ]
    pairs = [(outcome, other) for other in others] + [(other, outcome) for other in others]
    found = [(sign, n) for n, pair in enumerate(pairs) if (sign := _likeness(*pair, outcome))]
    if not found:
        return
    time, status = pairs[max(found)[1]]
    other = (status if time is outcome else time).name
    opening = (
        f"{time.name!r} looks like a time of follow-up, and {status.name!r} like whether it ended "
        "in an event. Then an effect on either alone would be wrong."
    )
    keeping = f"If {other!r} is an ordinary column that came first, give "
    keeping += flag("adjust" if draft.exposure else "first", other) + "."
    if len(status.levels) > 2:
        raise Unsettled([time.name, status.name], f"{opening} {COMPETING} {keeping}")
    events = np.where(status.gaps, np.nan, status.values == status.levels[-1])
    _refuse_other_layouts(draft, time.values, events, time.name, status.name)
    labels = list(map(status.label, status.levels))
    is_late = drop_in_events(time.values, events)[0] < 0 and not AN_EVENT.search(status.name)
    is_turned = is_late or NO_EVENT.search(f"{status.name} {labels[1]}")
    likely, unlikely = labels if is_turned else labels[::-1]
    given = f"{flag('outcome', time.name)} " * (time is not outcome) + flag("event", status.name)
    cure = (
        f"Give {given} {_value(likely)} if {likely} means the event, and else {_value(unlikely)}."
    )
    for option in ("group", "time", "weights"):
        cure = f"Censoring is not supported with --{option}." if draft.aside(option) else cure
    raise Unsettled([time.name, status.name], f"{opening} {cure} {keeping}")


def _likeness(time: Column, status: Column, outcome: Column) -> int:
    """How many signs say that these are a time and its event; 0 unless both have one."""
    if not 2 <= len(status.levels) <= 4 or time.labels or not len(time.levels) > 4:
        return 0
    if time.levels[0] < 0:
        return 0
    words = " ".join([status.name, *status.labels.values()])
    is_named = any(pattern.search(words) for pattern in (AN_EVENT, EITHER, NO_EVENT))
    is_named = (is_named and status.name.lower() != "active") or bool(A_STATUS.search(status.name))
    is_timed, is_shaped = bool(A_TIME.search(time.name)), could_be_time(time)
    if len(status.levels) > 2:
        return 2 * (is_named and is_timed and time is outcome)
    events = np.where(status.gaps, np.nan, status.values == status.levels[-1])
    drop, late = drop_in_events(time.values, events)
    thins_out = abs(drop) > LEAST_DROP and max(late, 1 - late) > NEARLY_ALL
    signs = is_named + thins_out, is_timed + is_shaped
    if time is outcome:
        return sum(signs) * all(signs)
    # Many a covariate is a time, or a score that foretells the outcome. So here it takes more.
    is_plain = is_shaped and time.levels[-1] > 1 and (thins_out or (is_named and is_timed))
    return sum(signs) * bool(is_plain or (is_named and A_FOLLOW_UP.search(time.name)))


def _refuse_other_layouts(draft: Draft, times: np.ndarray, events: np.ndarray, *own: str) -> None:
    for name, ids in _ids(draft):
        cells = pd.DataFrame({"time": times, "event": events}).groupby(ids)
        is_last = cells["time"].transform("max").to_numpy() == times
        by_chance, before_last = np.sum(~is_last) * np.nanmean(events), np.nansum(events[~is_last])
        if by_chance >= BEYOND_CHANCE and not before_last:
            raise Unsettled(
                [name],
                f"Each {name!r} has several rows, of which only the last can hold the event. Such "
                "start and stop rows are not supported.",
            )
    for column in draft.having(Role.ADJUSTED):
        if column.name in {*own, *draft.vouched} or column.labels:
            continue
        known = ~column.gaps & ~np.isnan(times)
        values, ended, cure = column.values[known], events[known] == 1, flag("exclude", column.name)
        by_chance = np.mean(np.searchsorted(np.sort(times[known]), values)) if known.any() else 0
        is_earlier = by_chance >= 2 * BEYOND_CHANCE and (values <= times[known]).all()
        is_copy = is_earlier and is_function(
            column.take(known), Column("", Scale.REAL, times[known])
        )
        if is_earlier and len(column.levels) > 2 and not is_copy:
            raise Unsettled(
                [column.name],
                f"{column.name!r} is never later than the outcome. If each row's time starts "
                "there, such start and stop rows are not supported. If it is the time of another "
                f"event, it cannot be adjusted for: give {cure}.",
            )
        if column.scale == Scale.BINARY and AN_EVENT.search(column.name):
            is_on = values == column.levels[-1]
            if is_on.sum() * ended.mean() >= BEYOND_CHANCE and not (is_on & ended).any():
                raise Unsettled([column.name], f"{column.name!r} rules the event out. {COMPETING}")


def _ids(draft: Draft) -> Iterator[tuple[str, np.ndarray]]:
    yield from (
        (c.name, c.values) for c in draft.aside("identifier", "excluded") if c.values is not None
    )
    if (clusters := draft.rows.design.clusters) is not None:
        yield draft.taken_by("cluster"), clusters
