"""Read a file or a data frame into a `Table`, and describe how it was read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.checks.deterministic import Derived, derived_warnings, find_derived
from blanketbench.checks.sentinels import sentinel_warnings, sentinels_in
from blanketbench.checks.warning import TableWarning
from blanketbench.core.binning import bin_column
from blanketbench.core.case import Aside, Design
from blanketbench.core.errors import InputError
from blanketbench.core.table import Bins, Column, Scale, Table
from blanketbench.reading.aside import kept_aside
from blanketbench.reading.cells import numbers_among
from blanketbench.reading.columns import USED, Facts, Judged, classify_columns
from blanketbench.reading.design import read_design, read_experiments, spelt_keys
from blanketbench.reading.layout import find_table
from blanketbench.reading.names import Names, column_named
from blanketbench.reading.not_observations import refuse_frequencies, refuse_matrix
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.scales import with_scale
from blanketbench.reading.sources import read_grid

MOST_DROPPED = 0.1  # of the rows, from the binned view
NO_KEYS = Keys()
TELLING = ("date", "identifier", "excluded")  # kinds that can show how rows belong together
MISSING_STATE = "(missing)"


class ReadTable(NamedTuple):
    table: Table
    columns: pd.DataFrame  # what `inspect` prints, for every column of the file
    notes: list[str]
    warnings: list[TableWarning]
    aside: dict[str, pd.Series]  # by line: the dates, identifiers and excluded columns
    keys: Keys
    orders: Mapping[str, Sequence[str]]
    numbers: np.ndarray  # of each row that is kept, from 1
    lines: np.ndarray  # and its line in the file
    design: Design
    was_set: dict[str, np.ndarray]  # by an experiment: for each such column, the rows
    for_plan: list[Aside]
    vouched: list[float]

    @property
    def names(self) -> Names:
        return Names(self.columns["column"].tolist(), self.table.names)

    @property
    def extent(self) -> str:
        used = len(self.table.columns)
        return f"{self.table.rows:,} rows and {used} of {len(self.columns)} columns are usable."


class States(NamedTuple):
    codes: np.ndarray
    labels: list[str]


def read_table(source: str | pd.DataFrame, reading: Reading, keys: Keys = NO_KEYS) -> ReadTable:
    grid = read_grid(source, reading)
    refuse_matrix(grid.cells)
    text, layout_notes, has_row_names = find_table(grid, reading)
    if len(text) < 2:
        raise InputError(f"the table has {'only one row' if len(text) else 'no rows'} of data")
    if text.shape[1] < 2:
        raise InputError("the table has only one column: if that is wrong, give --separator")
    reading = _with_names_of(reading, list(text))
    declared = {text.columns[place]: levels for place, levels in grid.categories.items()}
    orders = {name: category.levels for name, category in declared.items() if category.ordered} | {
        **reading.order
    }
    keys = spelt_keys(keys, list(text))
    excluding = reading._replace(
        exclude=[*reading.exclude, *keys.set_aside],
        categorical=[*reading.categorical, *keys.context],
    )
    facts = Facts(
        decimal=grid.decimal,
        declared={*declared, *orders},
        unreadable=text.columns[list(grid.unreadable)].tolist(),
        unnamed=text.columns[0] if has_row_names else None,
        is_typed=grid.is_typed,
    )
    judged = classify_columns(text, excluding, facts)
    refuse_frequencies(judged, [*excluding.exclude, *reading.continuous, *reading.categorical])
    judged = [_as_key(column, keys) for column in judged]

    binned_rows, gap_notes = _rows_for_bins(_usable(judged), reading.missing)
    kept_rows = binned_rows if reading.missing == "drop" else np.ones_like(binned_rows)
    judged = [_after_dropping(column, kept_rows) for column in judged]
    used = _usable(judged)
    states = {column.name: _states(column, binned_rows, reading.bins) for column in used}
    sentinels = {column.name: _sentinels(column, reading) for column in used}
    used = [
        column._replace(values=_without(column.values, sentinels[column.name])) for column in used
    ]
    columns = [
        _typed(column, states[column.name], orders.get(column.name), reading) for column in used
    ]
    codes = np.array([binned.codes for binned in states.values()])
    bins = Bins(codes, [binned.labels for binned in states.values()], binned_rows)
    table = Table(columns, bins)
    if not kept_rows.all():
        table = table.take(kept_rows)
    derived = find_derived(table)
    aside = {column.name: column.values[kept_rows] for column in judged if column.kind in TELLING}
    return ReadTable(
        table=table,
        columns=_describe(judged, table, derived, sentinels),
        notes=grid.notes + layout_notes + gap_notes,
        warnings=[
            *_spoilt_warnings(judged),
            *sentinel_warnings(sentinels),
            *derived_warnings(derived),
        ],
        aside=aside,
        keys=keys,
        orders=orders,
        numbers=np.flatnonzero(kept_rows) + 1,
        lines=text.index.to_numpy()[kept_rows],
        design=read_design(aside, keys, reading, facts),
        was_set=read_experiments(aside, keys, table.names, reading),
        for_plan=[one.take(kept_rows) for one in kept_aside(judged, sentinels, keys, reading)],
        vouched=numbers_among(reading.not_na),
    )


def _spoilt_warnings(judged: list[Judged]) -> Iterator[TableWarning]:
    for column in (column for column in judged if column.is_spoilt):
        message = f"{column.name!r} is {column.note}. Without it, what it drives may look linked."
        yield TableWarning("unreadable", [column.name], message)


def _as_key(column: Judged, keys: Keys) -> Judged:
    if column.name not in keys.set_aside:
        return column
    flag = keys.set_aside[column.name]
    kind = {"time": "date", "group": "identifier", "cluster": "identifier"}.get(flag, "excluded")
    role = {"time": "the time", "group": "the groups"}.get(flag, "part of the design")
    return column._replace(kind=kind, note=f"{role}, by --{flag}")


def _sentinels(column: Judged, reading: Reading) -> list[float]:
    if column.values.dtype.kind != "f":
        return []
    found = sentinels_in(column.values.to_numpy(float))
    return [code for code in found if f"{code:.10g}" not in reading.not_na]


def _without(values: pd.Series, codes: list[float]) -> pd.Series:
    return values.mask(values.isin(codes)) if codes else values


def _with_names_of(reading: Reading, names: list[str]) -> Reading:
    def spelt(flag: str) -> list[str]:
        return [column_named(str(name), names, f"--{flag}") for name in getattr(reading, flag)]

    return reading._replace(
        categorical=spelt("categorical"),
        continuous=spelt("continuous"),
        exclude=spelt("exclude"),
        order=dict(zip(spelt("order"), reading.order.values(), strict=True)),
    )


def _usable(columns: list[Judged]) -> list[Judged]:
    used = [column for column in columns if column.kind in USED]
    if not used and all(column.values.isna().all() for column in columns):
        raise InputError("every value in the table is missing")
    if len(used) < 2:
        aside = [
            f"{column.name!r} ({column.note if column.is_spoilt else column.kind})"
            for column in columns
            if column.kind not in USED
        ]
        raise InputError(
            f"a graph needs two usable columns, and these are set aside: {', '.join(aside[:10])}; "
            "--categorical or --continuous keeps one"
        )
    return used


def _rows_for_bins(used: list[Judged], policy: str) -> tuple[np.ndarray, list[str]]:
    complete = np.logical_and.reduce([~pd.isna(column.values.array) for column in used])
    if complete.all():
        return complete, []
    count = f"{(~complete).sum():,} of {len(complete):,} rows have a missing value"
    count += f", most often in {min(used, key=lambda column: column.values.count()).name!r}"
    if policy == "category":
        return np.ones_like(complete), [f"{count}; missing is a category of its own."]
    if policy == "drop":
        if complete.sum() < 2:
            raise InputError(f"{count}, so dropping them leaves nothing: leave out --missing drop")
        return complete, [f"{count}; they are left out."]
    kept = f"{count}. The consensus uses every row; learners that need complete rows get"
    loses_a_column = any(column.values[complete].nunique() < 2 for column in used)
    if (~complete).mean() > MOST_DROPPED or loses_a_column:
        return np.ones_like(complete), [f"{kept} missing as a category, or the mean in its place."]
    return complete, [f"{kept} the complete rows."]


def _after_dropping(column: Judged, rows: np.ndarray) -> Judged:
    if column.kind in USED and not rows.all() and column.values[rows].nunique() < 2:
        return column._replace(kind="constant", note="set aside: it never varies in complete rows")
    return column


def _states(column: Judged, rows: np.ndarray, bins: int) -> States:
    """`rows` alone decide the states. In the other rows, anything else is one state more."""
    known = ~pd.isna(column.values.array)
    if column.kind == "continuous":
        numbers = column.values.to_numpy(float)
        limits = bin_column(numbers[rows & known], bins)[1]
        codes = np.searchsorted(limits, numbers)
        labels = [f"up to {limit:g}" for limit in limits]
        labels.append(f"over {limits[-1]:g}" if len(limits) else "any")
    else:
        # By first appearance or by value, never by spelling, which must not change a result.
        deciding = column.values[rows & known]
        seen = pd.factorize(deciding, sort=deciding.dtype.kind == "f")[1]
        codes = seen.get_indexer(column.values)
        labels = [re.sub(r"(?<=\d)\.0$", "", str(state)) for state in seen]
    codes[~known | (codes < 0)] = len(labels)
    return States(codes.astype(np.int32), labels if known[rows].all() else [*labels, MISSING_STATE])


def _typed(column: Judged, states: States, order: Sequence[str] | None, reading: Reading) -> Column:
    if reading.missing == "category" and MISSING_STATE in states.labels:
        labels: dict[float, str] = dict(enumerate(states.labels))
        return Column(column.name, Scale.NOMINAL, states.codes.astype(float), labels)
    is_real = column.name in reading.continuous
    return with_scale(column.name, column.values, column.kind, order, is_real)


def _describe(
    judged: list[Judged], table: Table, derived: list[Derived], sentinels: dict[str, list[float]]
) -> pd.DataFrame:
    typed = {column.name: column for column in table.columns}
    labels = dict(zip(table.names, table.bins.labels, strict=True))
    first_seen: dict[int, str] = {}
    rows = []
    for column in judged:
        notes, scale = [column.note], ""
        states = len(labels[column.name]) if column.name in labels else column.values.nunique()
        if typed_column := typed.get(column.name):
            scale = typed_column.scale.value
            if column.kind == "continuous":
                cut = ", ".join(labels[column.name])
                notes.append(f"kept as numbers; for learners of categories, {cut}")
            if typed_column.scale == Scale.ORDINAL and typed_column.labels:
                notes.append("in order: " + " < ".join(typed_column.labels.values()))
            exact = column.values if column.kind == "continuous" else pd.factorize(column.values)[0]
            original = first_seen.setdefault(hash(np.asarray(exact).tobytes()), column.name)
            if original != column.name:
                notes.append(f"duplicate of {original!r}")
            else:
                notes += [copy.words for copy in derived if copy.name == column.name]
            for code in sentinels[column.name]:
                notes.append(f"{code:.10g} looks like a code for missing (--na {code:.10g})")
        gaps, note = int(pd.isna(column.values.array).sum()), "; ".join(filter(None, notes))
        rows.append([column.name, column.kind, states, gaps, note, scale])
    return pd.DataFrame(rows, columns=["column", "kind", "states", "missing", "note", "scale"])
