"""Choose a table's rows, and arrange them by the time and the groups that the user names."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.analysis.lags import calendar_columns, check_lags, choose_lags, panel_inflation
from blanketbench.checks.warning import TableWarning, some_of
from blanketbench.core.case import Dependence
from blanketbench.core.errors import InputError
from blanketbench.core.seeds import derive_rng
from blanketbench.core.series import lagged, rows_with_past
from blanketbench.core.table import Table, varies_within
from blanketbench.core.words import counted
from blanketbench.reading.design import read_groups
from blanketbench.reading.options import Keys
from blanketbench.reading.tables import ReadTable
from blanketbench.reading.times import Times, is_repeated_hour, read_times, steps_of

FEWEST_ROWS = 10
AMPLE_PERIOD = 2  # rows; a period's own level uses up one of them
AMPLE_GROUP = 10  # rows; groups that stay so large can be thinned, and smaller ones stay whole


class Arranged(NamedTuple):
    """Rows are in random order, so that the first few are a sample too."""

    table: Table
    places: np.ndarray  # each row's, in the table as it was read
    dependence: Dependence
    notes: list[str]
    warnings: list[TableWarning]


def arrange(read: ReadTable, most_rows: int, seed: int, is_for_graph: bool = True) -> Arranged:
    """A graph cannot hold a column that its fixed effects decide, nor a row without a past.

    An effect can use both.
    """
    table, keys, rng = read.table, read.keys, derive_rng(seed, "rows")
    _require_rows(table.rows, "the table has")
    places = _shuffled(table, rng)
    arranged = Arranged(table.take(places), places, Dependence(), [], [])
    if keys.group:
        groups = read_groups(read.aside[keys.group].iloc[places], keys.group, "--group")
        arranged = _in_groups(arranged, groups, keys.group)
    if keys.time:
        times = read_times(read.aside[keys.time], keys.time, read.orders.get(keys.time))
        arranged = _in_time(arranged, read, times)
    if keys.group and is_for_graph:
        arranged = _without_fixed_columns(arranged, keys.group)
    if keys.time and arranged.dependence.steps is None:
        arranged.notes.append("A group has several rows in a period, so no lags were tried.")
    elif keys.time and not keys.lags and _has_two_waves(arranged.dependence):
        arranged.notes.append("Two periods are too few for lags, so none were tried.")
        arranged = arranged._replace(dependence=arranged.dependence._replace(steps=None))
    elif keys.time:
        arranged = _with_past(arranged, keys, times, most_rows, rng, is_for_graph)
    if read.design.weights is not None and is_for_graph:
        if not (keys.group or keys.time):
            return _by_weight(arranged, read.design.weights[places], most_rows, rng)
        arranged.notes.append("The graph is of the rows as they are; a named effect is weighted.")
    if most_rows < arranged.table.rows:
        arranged = _take(arranged, _sampled(arranged, most_rows))
    return _with_inflation(arranged)


def _require_rows(count: int, these: str) -> None:
    if count < FEWEST_ROWS:
        raise InputError(f"comparing learners needs {FEWEST_ROWS} rows, and {these} {count}")


def _shuffled(table: Table, rng: np.random.Generator) -> np.ndarray:
    """The rows of the binned view are shuffled among themselves, whatever others the table has."""
    binned = np.flatnonzero(table.bins.rows)
    order = binned[rng.permutation(len(binned))]
    others = rng.permutation(np.flatnonzero(~table.bins.rows))
    return np.insert(order, rng.integers(len(order) + 1, size=len(others)), others)


def _take(arranged: Arranged, rows: np.ndarray) -> Arranged:
    return arranged._replace(
        table=arranged.table.take(rows),
        places=arranged.places[rows],
        dependence=arranged.dependence.take(rows),
    )


def _in_groups(arranged: Arranged, groups: np.ndarray, name: str) -> Arranged:
    sizes = np.bincount(groups)
    has_company = sizes[groups] > 1
    _require_rows(has_company.sum(), f"the rows that share their {name!r} with another are")
    arranged = _take(arranged._replace(dependence=Dependence(groups, groups)), has_company)
    kept = counted(np.count_nonzero(sizes > 1), "group")
    note = f"Only differences within each of {kept} of {name!r} count."
    if not has_company.all():
        note += f" Left out: {counted(np.count_nonzero(sizes == 1), 'group')} of a single row."
    arranged.notes.append(note)
    return arranged


def _without_fixed_columns(arranged: Arranged, name: str) -> Arranged:
    table, dependence = arranged.table, arranged.dependence
    varies = [varies_within(column, dependence.fixed_effects) for column in table.columns]
    if fixed := [name for name, does in zip(table.names, varies, strict=True) if not does]:
        if sum(varies) < 2:
            raise InputError(f"--group: fewer than two columns vary within a group of {name!r}")
        period = "" if dependence.periods is None else ", or no period,"
        message = (
            f"Within a group of {name!r}{period} there is no variation in {some_of(fixed)}. The "
            "fixed effects already adjust for such a column, but its own edges cannot be seen, "
            "so it is not in the graph. Its effect can still be estimated, as the --exposure."
        )
        arranged.warnings.append(TableWarning("between", fixed, message))
    return arranged._replace(table=table.select(np.flatnonzero(varies)))


def _by_weight(
    arranged: Arranged, weights: np.ndarray, most_rows: int, rng: np.random.Generator
) -> Arranged:
    """A systematic sample, which every learner can take for the weighted population."""
    count = min(len(weights), most_rows)
    marks = (np.arange(count) + rng.random()) / count
    rows = rng.permutation(np.searchsorted(weights.cumsum() / weights.sum(), marks))
    repeats = np.bincount(rows)
    inflation = np.full((len(arranged.table.columns),) * 2, repeats @ repeats / count)
    arranged.notes.append(f"The graph is of {count:,} rows, drawn in proportion to their weights.")
    return _take(arranged, rows)._replace(dependence=Dependence(rows, inflation=inflation))


def _arranged_times(arranged: Arranged, times: Times) -> Times:
    return times._replace(values=times.values[arranged.places])


def _in_time(arranged: Arranged, read: ReadTable, times: Times) -> Arranged:
    times, groups = _arranged_times(arranged, times), arranged.dependence.groups
    steps = steps_of(times, groups)
    periods = np.unique(times.values, return_inverse=True)[1]
    is_panel = groups is not None and len(periods) >= AMPLE_PERIOD * (periods.max() + 1)
    dependence = arranged.dependence._replace(steps=steps, periods=periods if is_panel else None)
    # A few repeats are a mistake. Where they are the rule, each period has its own sample.
    if is_panel and not read.keys.lags and pd.Series(steps).duplicated(keep=False).mean() > 0.5:
        return arranged._replace(dependence=dependence._replace(steps=None))
    _refuse_repeats(steps, times, read.aside[read.keys.time or ""].iloc[arranged.places], read.keys)
    return arranged._replace(dependence=dependence)


def _has_two_waves(dependence: Dependence) -> bool:
    """A lag would leave each group a single row, in which nothing varies."""
    return dependence.groups is not None and np.bincount(dependence.groups).max() == 2


def _with_past(
    arranged: Arranged,
    keys: Keys,
    times: Times,
    most_rows: int,
    rng: np.random.Generator,
    is_for_graph: bool,
) -> Arranged:
    assert arranged.dependence.steps is not None
    # By time, so that the order of the file's rows changes nothing.
    recent = np.argsort(arranged.dependence.steps)[-2 * most_rows :]
    arranged = _take(arranged, recent[rng.permutation(len(recent))])
    dependence, steps = arranged.dependence, np.array(arranged.dependence.steps)
    calendar = (
        calendar_columns(_arranged_times(arranged, times)) if dependence.periods is None else []
    )
    lags = keys.lags or choose_lags(arranged.table, dependence, calendar, rng)
    kept = rows_with_past(steps, lags)
    _require_rows(kept.sum(), f"the rows that have {counted(lags, 'step')} of time before them are")
    check_lags(arranged.table, lags)
    table = lagged(arranged.table, steps, lags, calendar)
    chosen = "" if keys.lags else ", chosen from the data (--lags overrules)"
    arranged.notes.append(
        f"Rows are ordered by {keys.time!r}, with {counted(lags, 'lag')}{chosen}. Left out, since "
        f"they lack the earlier time steps: {counted(np.sum(~kept), 'row')}."
    )
    dependence = dependence._replace(
        blocks=steps if dependence.groups is None else dependence.groups
    )
    arranged = arranged._replace(table=table, dependence=dependence)
    return _take(arranged, kept) if is_for_graph else arranged


def _refuse_repeats(steps: np.ndarray, times: Times, text: pd.Series, keys: Keys) -> None:
    by_line = pd.Series(steps, text.index).sort_index()
    if by_line.duplicated().any():
        line = by_line.duplicated().idxmax()
        first = (by_line == by_line[line]).idxmax()
        where = f" in one group of {keys.group!r}" if keys.group else ""
        cure = "" if keys.group else ", or give --group if they are different people or places"
        cure = f"keep one row for each time{cure}"
        repeated = np.flatnonzero(pd.Series(steps).duplicated()).tolist()
        if all(is_repeated_hour(times, row) for row in repeated):
            cure = "if that is the end of summer time, write the times in UTC or with their offsets"
        raise InputError(
            f"--time: line {line} repeats the time {text[line]!r} of line {first}{where}: {cure}"
        )


def _sampled(arranged: Arranged, most_rows: int) -> np.ndarray:
    dependence = arranged.dependence
    if dependence.steps is not None:
        return np.sort(np.argsort(dependence.steps)[-most_rows:])
    if dependence.groups is not None and most_rows < AMPLE_GROUP * (dependence.groups.max() + 1):
        return np.sort(np.argsort(dependence.groups, kind="stable")[:most_rows])
    return np.arange(most_rows)


def _with_inflation(arranged: Arranged) -> Arranged:
    """Each group's mean, and each period's, uses up a row."""
    table, dependence = arranged.table, arranged.dependence
    if dependence.groups is None:
        return arranged
    groups = np.unique(dependence.groups, return_inverse=True)[1]
    free = table.rows - (groups.max() + 1)
    free -= 0 if dependence.periods is None else len(np.unique(dependence.periods))
    _require_rows(free, "beyond one for each group there are")
    inflation = panel_inflation(table, groups) * table.rows / free
    return arranged._replace(dependence=dependence._replace(groups=groups, inflation=inflation))
