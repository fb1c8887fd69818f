"""A scenario and a seed, to a table and its true graph."""

from dataclasses import replace

import numpy as np

from blanketbench.core.case import Case, Dependence
from blanketbench.core.centring import standardise
from blanketbench.core.graph import Graph
from blanketbench.core.seeds import derive_rng
from blanketbench.core.series import lagged
from blanketbench.core.table import Column, Scale, Table
from blanketbench.scenarios.dependent import with_levels
from blanketbench.scenarios.distortions import floored, misread, selected, skewed, with_gaps
from blanketbench.scenarios.scenario import Scenario
from blanketbench.scenarios.sources import Sample, Source, source_of


def generate(scenario: Scenario, rows: int, seed: int, source: Source | None = None) -> Case:
    """A seed fixes the graph whatever the rows. `source` saves reading a file again."""
    offered = 2 * rows if scenario.selection else rows
    columns, truth, settings = (source or source_of(scenario))(offered, derive_rng(seed, "sample"))
    rng = derive_rng(seed, "distortions")
    if scenario.selection:
        columns = selected(columns, rows, scenario.selection, rng)
    if scenario.reliability < 1:
        columns = misread(columns, scenario.reliability, rng)
    if scenario.floor:
        columns = floored(columns, scenario.floor, rng)
    order = rng.permutation(len(columns))
    columns, truth = [columns[node] for node in order], truth[..., order, :][..., order]
    groups = np.arange(len(columns[0].values)) // scenario.visits
    if scenario.visits > 1:
        columns = with_levels(columns, groups, rng)
    if scenario.skew:
        columns = skewed(columns, scenario.skew, rng)
    if not (scenario.table or scenario.real):
        columns = [_anonymous(column, place) for place, column in enumerate(columns)]
    if scenario.gaps:
        columns = with_gaps(columns, scenario.gaps, scenario.gap_cause, rng)
    if scenario.lags:
        return _as_series(Table.from_columns(columns, scenario.bins), truth)
    case = Sample(columns, truth).as_case(scenario.bins)._replace(has_hidden=scenario.hidden > 0)
    if settings:
        case = case._replace(table=settings.added_to(case.table, order.tolist()))
    if scenario.visits > 1:
        inflation = np.full(truth.shape, scenario.visits / (scenario.visits - 1))
        case = case._replace(dependence=Dependence(groups, groups, inflation=inflation))
    return case


def _as_series(table: Table, truth: np.ndarray) -> Case:
    steps, lags = np.arange(table.rows), len(truth) - 1
    wide = lagged(table, steps, lags, calendar=[]).take(steps[lags:])
    matrix = np.zeros((len(wide.columns), len(wide.columns)), bool)
    matrix[:, : len(table.columns)] = np.vstack(list(truth))
    dependence = Dependence(blocks=steps[lags:], steps=steps[lags:])
    return Case(wide, Graph.from_matrix(wide.names, matrix), dependence=dependence)


def _anonymous(column: Column, place: int) -> Column:
    """Neither its name nor its variance says where it stands in the graph."""
    values = column.values
    if column.scale == Scale.REAL:
        values = values / (values.std() or 1) if values.min() > 0 else standardise(values)
    return replace(column, name=f"x{place}", values=values)
