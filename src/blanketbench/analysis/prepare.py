"""From a table as it was read, and the config's `evaluate` section, to the case to compare on."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from blanketbench.analysis.arrange import Arranged, arrange
from blanketbench.analysis.lags import find_longer_lag
from blanketbench.checks.duplicates import find_duplicates
from blanketbench.checks.gaps import find_predicted_gaps
from blanketbench.checks.grouped import find_groups
from blanketbench.checks.serial import find_series
from blanketbench.checks.warning import Ties
from blanketbench.core.case import AllRows, Case, Dependence
from blanketbench.core.errors import InputError
from blanketbench.core.table import Table
from blanketbench.reading.case import read_knowledge, read_truth
from blanketbench.reading.description import Description
from blanketbench.reading.names import Names
from blanketbench.reading.tables import ReadTable
from blanketbench.reading.times import read_times

MOST_LAGGED_CELLS = 50_000_000  # each lag is another copy of a series


class Prepared(NamedTuple):
    case: Case
    description: Description
    all_rows: AllRows


def prepare_case(
    read: ReadTable, title: str, truth: Any, knowledge: dict[str, Any], rows: int, seed: int
) -> Prepared:
    if truth is not None and read.keys.time:
        raise InputError("--truth cannot go with --time, since its edges have no lags")
    arranged = arrange(read, rows, seed)
    table, notes, true_graph = arranged.table, list(read.notes), None
    columns = read.columns.copy()
    is_between = columns["column"].isin(set(read.table.names) - set(table.names))
    columns.loc[is_between, ["kind", "note"]] = "constant", "set aside: it varies within no group"

    names = Names(columns["column"].tolist(), table.present.names)
    known = read_knowledge(knowledge, names, columns["column"][is_between].tolist())
    if truth is not None:
        true_graph, truth_notes = read_truth(truth, names)
        notes += truth_notes
    ties = [] if read.keys.time else _unflagged_ties(read, arranged)
    warnings = [tie.warning for tie in ties] + read.warnings + arranged.warnings
    warnings += find_predicted_gaps(table.present)
    if (steps := arranged.dependence.steps) is not None:
        warnings += find_longer_lag(table, steps, arranged.dependence.groups)
    case = Case(table, true_graph, known, _with_ties(arranged, ties))
    description = Description(title, notes + arranged.notes, columns, warnings)
    if table.rows == rows:  # it may be a sample
        arranged = _unsampled(read, table, seed)
        ties = ties and _unflagged_ties(read, arranged)
    names_of_rows = read.numbers[arranged.places], read.lines[arranged.places]
    all_rows = AllRows(arranged.table, _with_ties(arranged, ties), *names_of_rows)
    return Prepared(case, description._replace(rows=all_rows.table.rows), all_rows)


def _unsampled(read: ReadTable, sample: Table, seed: int) -> Arranged:
    if not sample.given:
        return arrange(read, read.table.rows, seed)
    keys = read.keys._replace(lags=sample.lags)
    return arrange(read._replace(keys=keys), MOST_LAGGED_CELLS // len(sample.columns), seed)


def _unflagged_ties(read: ReadTable, arranged: Arranged) -> list[Ties]:
    """Among the rows that are used, in the order of the file."""
    in_file = np.argsort(arranged.places)
    table, groups = arranged.table.take(in_file), arranged.dependence.take(in_file).groups
    aside = {name: text.iloc[arranged.places[in_file]] for name, text in read.aside.items()}
    times = {}
    for name in read.columns["column"][read.columns["kind"] == "date"]:
        with suppress(InputError):  # the file's order is tried in any case
            times[name] = read_times(aside[name], name).values

    duplicates = find_duplicates(table)
    in_groups = find_groups(table, aside) if groups is None else None
    series = find_series(table, times, in_groups.blocks if in_groups else groups)
    if duplicates:  # copies that stand together look like a series or a group as well
        distinct = np.sort(np.unique(duplicates.blocks, return_index=True)[1])
        fewer = table.take(distinct)
        if in_groups and not find_groups(
            fewer, {n: cells.iloc[distinct] for n, cells in aside.items()}
        ):
            in_groups = None
        if series and not find_series(
            fewer, {n: values[distinct] for n, values in times.items()}, None
        ):
            series = None
    back = np.argsort(in_file)
    found = (tie for tie in (in_groups, series, duplicates) if tie and tie.matters)
    return [tie._replace(blocks=tie.blocks[back]) for tie in found]


def _with_ties(arranged: Arranged, ties: list[Ties]) -> Dependence:
    dependence = arranged.dependence
    if not ties:
        return dependence
    inflation = np.max([tie.inflation for tie in ties], axis=0)
    if dependence.inflation is None:
        return Dependence(blocks=ties[0].blocks, inflation=inflation)
    return dependence._replace(inflation=dependence.inflation * inflation)
