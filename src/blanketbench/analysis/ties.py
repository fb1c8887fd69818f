"""How a table's rows depend on each other, beyond what `--time` and `--group` declare."""

from contextlib import suppress

import numpy as np

from blanketbench.analysis.arrange import Arranged
from blanketbench.checks.duplicates import find_duplicates
from blanketbench.checks.grouped import cluster_inflation, find_groups
from blanketbench.checks.serial import find_series
from blanketbench.checks.warning import Ties
from blanketbench.core.case import Dependence, Design
from blanketbench.core.errors import InputError
from blanketbench.core.row_filter import RowFilter
from blanketbench.core.table import Table
from blanketbench.reading.tables import ReadTable
from blanketbench.reading.times import read_times


def with_clusters(dependence: Dependence, table: Table, design: Design) -> Dependence:
    if design.clusters is None:
        return dependence
    within = table if dependence.groups is None else table.within(dependence.groups)
    inflation = cluster_inflation(within, design.clusters)
    inflation *= 1 if dependence.inflation is None else dependence.inflation
    return dependence._replace(blocks=design.clusters, inflation=inflation)


def unflagged_ties(read: ReadTable, arranged: Arranged) -> list[Ties]:
    """Among the rows that are used, in the order of the file."""
    in_file = np.argsort(arranged.places)
    table, groups = arranged.table.take(in_file), arranged.dependence.take(in_file).groups
    unexplained = read.aside.keys() - read.keys.set_aside
    aside = {
        n: text.iloc[arranged.places[in_file]] for n, text in read.aside.items() if n in unexplained
    }
    times = {}
    for name in read.columns["column"][read.columns["kind"] == "date"]:
        with suppress(InputError):  # the file's order is tried in any case
            times[name] = read_times(aside[name], name).values

    duplicates = find_duplicates(table)
    in_groups = find_groups(table, aside) if groups is None and not read.keys.context else None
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
    return [_as_arranged(tie, in_file) for tie in (in_groups, series, duplicates) if tie]


def _as_arranged(tie: Ties, in_file: np.ndarray) -> Ties:
    back, (groups, ratio, order, gains) = np.argsort(in_file), tie.row_filter
    groups = None if groups is None else groups[back]
    order = None if order is None else in_file[order]
    return tie._replace(blocks=tie.blocks[back], row_filter=RowFilter(groups, ratio, order, gains))


def joint_filter(ties: list[Ties]) -> RowFilter | None:
    filters = [tie.row_filter for tie in ties]
    of_groups = next((one for one in filters if one.groups is not None), None)
    of_series = next((one for one in filters if one.order is not None), None)
    if of_groups and of_series:
        return of_groups._replace(order=of_series.order, gains=of_series.gains)
    return of_groups or of_series


def with_ties(arranged: Arranged, ties: list[Ties]) -> Dependence:
    dependence = arranged.dependence
    if not ties:
        return dependence
    inflation = np.max([tie.inflation for tie in ties], axis=0)
    if dependence.inflation is None:
        return Dependence(blocks=ties[0].blocks, inflation=inflation)
    return dependence._replace(inflation=dependence.inflation * inflation)
