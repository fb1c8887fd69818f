"""From a table as it was read, and the config's `evaluate` section, to the case to compare on."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from blanketbench.analysis.arrange import Arranged, arrange
from blanketbench.analysis.designs import with_design
from blanketbench.analysis.dummies import with_dummies_joined
from blanketbench.analysis.ties import joint_filter, unflagged_ties, with_clusters, with_ties
from blanketbench.checks.design import find_follow_up, find_weights
from blanketbench.checks.gaps import find_predicted_gaps
from blanketbench.checks.longer_lag import find_longer_lag
from blanketbench.checks.wholes import find_wholes, whole_warning
from blanketbench.compare.budget import BUDGETS
from blanketbench.compare.plan import Comparison, make_plan
from blanketbench.compare.tasks import USERS_CASE, case_seed
from blanketbench.core.case import AllRows, Case
from blanketbench.core.errors import InputError
from blanketbench.core.option import part_of
from blanketbench.core.table import Table
from blanketbench.reading.case import read_knowledge, read_truth
from blanketbench.reading.description import Description
from blanketbench.reading.names import Names, column_named
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.tables import ReadTable, read_table

MOST_LAGGED_CELLS = 50_000_000  # each lag is another copy of a series


class Prepared(NamedTuple):
    case: Case
    description: Description
    all_rows: AllRows


def read_as_told(settings: Mapping[str, Any]) -> ReadTable:
    table = settings["table"]
    if not isinstance(table, pd.DataFrame | str | int | os.PathLike):
        raise InputError(f"the table must be a DataFrame or a path, not {type(table).__name__}")
    source = table if isinstance(table, pd.DataFrame) else str(table)
    return read_table(source, Reading(**settings["reading"]), part_of(Keys, settings))


def users_comparison(case: Case, settings: Mapping[str, Any], seed: int) -> Comparison:
    seed, rows = case_seed(seed, USERS_CASE), BUDGETS[settings["budget"]].probed_rows
    with threadpool_limits(1):  # as in a job, since threads change the rounding
        plan = make_plan(case, settings["folds"], settings["probes"], seed, rows)
    return Comparison(case, seed, plan)


def prepare_case(read: ReadTable, settings: Mapping[str, Any], seed: int) -> Prepared:
    """Of the `settings`, only `rows` must be there. The outcome matters only with an event."""
    truth, outcome = settings.get("truth"), settings.get("outcome")
    rows = settings["rows"]
    if truth is not None and read.keys.time:
        raise InputError("--truth cannot go with --time, since its edges have no lags")
    if truth is None and settings.get("dag") is None:
        read = with_dummies_joined(read, [*_texts(settings), *read.was_set, *read.keys.context])
    hints = [] if read.keys.event else find_follow_up(read.table)
    hints += [] if read.keys.weights else find_weights(read.table)
    read = with_design(read, outcome, seed)
    arranged = arrange(read, rows, seed)
    table, notes, true_graph = arranged.table, list(read.notes), None
    columns = read.columns.copy()
    is_between = columns["column"].isin(set(read.table.names) - set(table.names))
    columns.loc[is_between, ["kind", "note"]] = "constant", "set aside: it varies within no group"

    names = Names(columns["column"].tolist(), table.present.names)
    known = read_knowledge(
        _knowledge(read, settings), names, columns["column"][is_between].tolist()
    )
    if truth is not None:
        true_graph, truth_notes = read_truth(truth, names)
        notes += truth_notes
    # Rows that were drawn by weight repeat, and a declared design says how they are tied.
    is_declared = read.keys.time or read.keys.weights or read.keys.cluster
    ties = [] if is_declared else unflagged_ties(read, arranged)
    wholes = find_wholes(table.present)
    shares = {table.names[part] for parts in wholes for part in parts}
    warnings = [tie.warning for tie in ties] + hints
    warnings += [w for w in read.warnings if w.kind != "deterministic" or {*w.columns} - shares]
    warnings += arranged.warnings + [whole_warning(table, parts) for parts in wholes]
    warnings += find_predicted_gaps(table.present)
    if (steps := arranged.dependence.steps) is not None:
        warnings += find_longer_lag(table, steps, arranged.dependence.fixed_effects)
    dependence = with_clusters(with_ties(arranged, ties), table, read.design.take(arranged.places))
    case = Case(table, true_graph, known, dependence, row_filter=joint_filter(ties), wholes=wholes)
    description = _description(read, settings)._replace(
        notes=notes + arranged.notes, columns=columns, warnings=warnings
    )

    if table.rows == rows or is_between.any() or read.keys.weights or table.lags:
        arranged = _unsampled(read, table, seed)
        ties = ties and unflagged_ties(read, arranged)
    all_rows = _all_rows(read, arranged, settings)._replace(dependence=with_ties(arranged, ties))
    usable = int(all_rows.has_past.sum())
    if table.rows == rows < usable:
        is_plain = not table.given and all(part is None for part in dependence)
        case = case._replace(further=_nearest_rows(all_rows.table, table) if is_plain else None)
        description.notes.append(_sampling_note(case, usable))
    return Prepared(case, description._replace(rows=usable), all_rows)


def prepare_rows(
    read: ReadTable, settings: Mapping[str, Any], seed: int
) -> tuple[Description, AllRows]:
    """What a named effect needs of `prepare_case`."""
    read = with_design(read, settings["outcome"], seed)
    if read.keys.time:  # the lags are chosen as for a graph
        arranged = _unsampled(read, arrange(read, settings["rows"], seed).table, seed)
    else:
        arranged = _unsampled(read, read.table, seed)
    return _description(read, settings), _all_rows(read, arranged, settings)


def _texts(settings: Any) -> Iterator[str]:
    """Every word of the settings, and so every column that they name."""
    if isinstance(settings, str):
        yield settings
    elif isinstance(settings, Mapping | list | tuple):
        parts = [*settings, *settings.values()] if isinstance(settings, Mapping) else settings
        for part in parts:
            yield from _texts(part)


def _description(read: ReadTable, settings: Mapping[str, Any]) -> Description:
    table, outcome = settings.get("table"), settings.get("outcome")
    title = "a data frame" if isinstance(table, pd.DataFrame) else Path(str(table)).name
    follow_up = read.keys.event and column_named(str(outcome), read.names.columns, "--outcome")
    return Description(title, read.notes, read.columns, read.warnings, follow_up=follow_up)


def _knowledge(read: ReadTable, settings: Mapping[str, Any]) -> dict[str, Any]:
    knowledge = settings.get("knowledge", {})
    return knowledge | {"first": [*knowledge.get("first", ()), *read.keys.context]}


def _all_rows(read: ReadTable, arranged: Arranged, settings: Mapping[str, Any]) -> AllRows:
    names = read.names._replace(used=arranged.table.present.names)
    return AllRows(
        table=arranged.table,
        dependence=arranged.dependence,
        numbers=read.numbers[arranged.places],
        lines=read.lines[arranged.places],
        design=read.design.take(arranged.places),
        knowledge=read_knowledge(_knowledge(read, settings), names),
        are_lags_given=read.keys.lags is not None,
        aside=[column.take(arranged.places) for column in read.for_plan],
        vouched=read.vouched,
    )


def _nearest_rows(whole: Table, sample: Table) -> np.ndarray:
    """The sample is the whole's first rows. A category that it lacks becomes a gap."""
    shape = len(sample.columns), whole.rows - sample.rows
    nearest = np.full(shape, -1, np.min_scalar_type(-sample.rows))
    for donors, column in zip(nearest, whole.columns, strict=True):
        seen, rest = np.split(column.values, [sample.rows])
        rows = np.argsort(seen, kind="stable")[: np.sum(~np.isnan(seen))]
        if len(rows):
            found = rows[np.searchsorted((seen[rows[1:]] + seen[rows[:-1]]) / 2, rest)]
            is_known = seen[found] == rest if column.is_category else ~np.isnan(rest)
            donors[is_known] = found[is_known]
    return nearest


def _sampling_note(case: Case, rows: int) -> str:
    sample = f"{case.table.rows:,} of the {rows:,} rows"
    if case.further is None:
        return f"Only {sample} were used for the graph: a larger --budget uses more."
    return (
        f"A random {sample} were used to compare the learners, and for non-linear terms, tests "
        "and the effects that you did not name. The evidence for each edge is from all of them, "
        "unless most edges are non-linear."
    )


def _unsampled(read: ReadTable, sample: Table, seed: int) -> Arranged:
    most_rows = MOST_LAGGED_CELLS // len(sample.columns) if sample.lags else read.table.rows
    read = read._replace(keys=read.keys._replace(lags=sample.lags or None))
    return arrange(read, most_rows, seed, is_for_graph=False)
