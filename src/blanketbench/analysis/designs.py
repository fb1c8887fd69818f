"""Put a design into the table that the graph is learnt from."""

from dataclasses import replace

import numpy as np

from blanketbench.core.binning import bin_column
from blanketbench.core.errors import InputError
from blanketbench.core.seeds import derive_rng
from blanketbench.core.table import Column, Scale, varies_within
from blanketbench.reading.design import read_groups
from blanketbench.reading.names import column_named
from blanketbench.reading.tables import ReadTable

FEWEST_EVENTS = 5


def with_design(read: ReadTable, outcome: str | None, seed: int) -> ReadTable:
    if read.keys.group:
        read = _as_groups_allow(read, read.keys.group)
    if read.design.events is not None:
        read = _with_survival(read, read.design.events, outcome, derive_rng(seed, "censoring"))
    return read._replace(table=read.table.with_experiments(read.was_set)) if read.was_set else read


def _as_groups_allow(read: ReadTable, name: str) -> ReadTable:
    """A trial with repeated visits may have nothing but its outcome to compare within a person."""
    groups = read_groups(read.aside[name], name, "--group")
    varying = sum(varies_within(column, groups) for column in read.table.columns)
    if varying != 1 or not groups.any():
        return read
    note = f"Only one column varies within a group of {name!r}, so groups count as clusters."
    keys = read.keys._replace(group=None, time=None, lags=None, cluster=read.keys.cluster or name)
    design = read.design if read.keys.cluster else read.design._replace(clusters=groups)
    return read._replace(keys=keys, design=design, notes=[*read.notes, note])


def _with_survival(
    read: ReadTable, events: np.ndarray, outcome: str | None, rng: np.random.Generator
) -> ReadTable:
    """The time and its event become one column: the log of the hazard that each row outlived.

    A censored row has an exponential amount more to come, which is drawn. So a column that only
    changes how long rows were followed has no link to it.
    """
    if outcome is None:
        raise InputError("--event needs an --outcome, which is the time of follow-up")
    table, name = read.table, column_named(str(outcome), read.names.columns, "--outcome")
    if name not in table.names or table.column(name).labels or table.column(name).levels[0] < 0:
        raise InputError(f"--event: the outcome {name!r} must be a time: numbers, none negative")
    times = np.where(np.isnan(events), np.nan, table.column(name).values)
    known = ~np.isnan(times)
    if events[known].sum() < FEWEST_EVENTS:
        raise InputError(f"--event: fewer than {FEWEST_EVENTS} rows have the event")

    places = np.unique(times[known], return_inverse=True)[1]
    at_risk = np.bincount(places)[::-1].cumsum()[::-1]
    rises = np.bincount(places, events[known]) / at_risk  # Nelson and Aalen's
    outlived = rises.cumsum()[places] - rises[places] * rng.random(len(places)) * events[known]
    outlived += (1 - events[known]) * rng.exponential(size=len(places))
    scores, place = np.full(len(times), np.nan), table.names.index(name)
    scores[known] = np.log(outlived + 1e-12)

    columns, codes = list(table.columns), table.bins.codes.copy()
    columns[place] = Column(name, Scale.REAL, scores)
    codes[place, known] = bin_column(scores[known], codes[place, known].max() + 1)[0]
    labels = list(table.bins.labels)
    labels[place] = [f"survival {state + 1}" for state in range(len(labels[place]))]
    table = replace(table, columns=columns, bins=replace(table.bins, codes=codes, labels=labels))
    return read._replace(table=table, design=read.design._replace(times=times))
