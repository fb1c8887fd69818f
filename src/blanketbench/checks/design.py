"""Hints of a design that was not declared, from the values alone."""

import numpy as np

from blanketbench.checks.warning import TableWarning, flag
from blanketbench.core.table import Column, Scale, Table

MOST_TIMES = 4  # columns that look like one
FEWEST_TIMES = 30  # distinct ones
EARLY = 0.2  # of the median: events come from the start, unlike heights or prices
LEAST_DROP, PLAIN_Z = 0.25, 4.0  # in the share of events, from the first half to the last tenth
NEAR_ONE = 0.05  # the mean of a few weights that were scaled to it
EXACT_OVER_NEAR, FEWEST_TIES = 1.8, 200  # pairs of rows with one weight, and with the next number


def find_follow_up(table: Table) -> list[TableWarning]:
    """Times that start near 0, beside a flag that the longest of them seldom have."""
    flags = [column for column in table.columns if column.scale == Scale.BINARY]
    times = list(filter(could_be_time, table.columns))
    if len(times) > max(MOST_TIMES, len(table.columns) / 10):  # then it is their usual shape
        return []
    pairs = [
        (drop, time.name, event.name)
        for time in times
        for event in flags
        if (drop := drop_in_events(time.values, event.values - event.levels[0])[0]) > LEAST_DROP
    ]
    if not pairs:
        return []
    _, time, event = max(pairs)
    message = (
        f"{time!r} looks like a time of follow-up, and {event!r} like whether it ended in an "
        "event. If so, an effect on either alone is misleading: give "
        f"{flag('outcome', time)} {flag('event', event)}."
    )
    return [TableWarning("design", [time, event], message)]


def could_be_time(column: Column) -> bool:
    if column.labels or len(column.levels) < FEWEST_TIMES or column.levels[0] < 0:
        return False
    values = column.values[~column.gaps]
    logs = np.log(values[values > 0])
    starts_at_0 = np.quantile(values, 0.01) < EARLY * np.median(values)
    leans_late = np.mean(((logs - logs.mean()) / logs.std()) ** 3) < -0.5
    return bool(starts_at_0 and leans_late and np.mean(values == 0) < 0.02)


def drop_in_events(times: np.ndarray, events: np.ndarray) -> tuple[float, float]:
    """In their share, from the first half of the times to the last tenth, or 0 unless that is
    plain; and their share in that tenth."""
    known = ~np.isnan(times + events)
    happened = (events != 0)[known][np.argsort(times[known], kind="stable")]
    early, late = happened[: len(happened) // 2], happened[len(happened) * 9 // 10 :]
    if not len(early):
        return 0.0, 0.5
    drop = early.mean() - late.mean()
    return drop * (abs(drop) > PLAIN_Z * happened.std() / np.sqrt(len(late))), late.mean()


def find_weights(table: Table) -> list[TableWarning]:
    warnings = []
    for column in filter(could_be_weight, table.columns):
        message = (
            f"{column.name!r} looks like a sampling weight. If so it is no cause, and effects are "
            f"those of the sample and not the population: give {flag('weights', column.name)}."
        )
        warnings.append(TableWarning("design", [column.name], message))
    return warnings[:1]


def could_be_weight(column: Column) -> bool:
    """Rows of one stratum share a weight: a fraction that averages 1, or a large odd number."""
    if column.labels or column.gaps.any() or column.levels[0] <= 0:
        return False
    levels, counts = np.unique(column.values, return_counts=True)
    ties, is_round = (
        counts @ (counts - 1) / 2,
        np.mean(np.round(column.values * 100, 6) % 5 == 0) > 0.7,
    )
    if abs(column.values.mean() - 1) < NEAR_ONE:
        is_shared = len(levels) < len(column.values) / 20 and not is_round
        return bool(is_shared or abs(column.values.mean() - 1) < 1e-4 < column.values.std() - 0.1)
    near = (counts[1:] * counts[:-1]) @ (np.diff(levels) <= 1)
    is_large = levels[0] >= 100 and levels[-1] > 5 * levels[0] and np.mean(levels % 5 == 0) < 0.5
    return bool(is_large and ties > max(EXACT_OVER_NEAR * near, FEWEST_TIES))
