"""A scenario and a seed, to a table and its true graph."""

from dataclasses import replace

import numpy as np

from blanketbench.case import Case
from blanketbench.scenarios.distortions import skewed, with_gaps
from blanketbench.scenarios.mechanisms import standardise
from blanketbench.scenarios.scenario import Scenario
from blanketbench.scenarios.sources import Sample, Source, source_of
from blanketbench.seeds import derive_rng
from blanketbench.table import Column, Scale


def generate(scenario: Scenario, rows: int, seed: int, source: Source | None = None) -> Case:
    """A seed fixes the graph whatever the rows. `source` saves reading a file again."""
    columns, truth = (source or source_of(scenario))(rows, derive_rng(seed, "sample"))
    rng = derive_rng(seed, "distortions")
    order = rng.permutation(len(columns))
    columns, truth = [columns[node] for node in order], truth[np.ix_(order, order)]
    if scenario.skew:
        columns = skewed(columns, scenario.skew, rng)
    if not scenario.table:
        columns = [_anonymous(column, place) for place, column in enumerate(columns)]
    if scenario.gaps:
        columns = with_gaps(columns, scenario.gaps, scenario.gap_cause, rng)
    return Sample(columns, truth).as_case(scenario.bins)


def _anonymous(column: Column, place: int) -> Column:
    """Neither its name nor its variance says where it stands in the graph."""
    values = column.values
    if column.scale == Scale.REAL:
        values = values / (values.std() or 1) if values.min() > 0 else standardise(values)
    return replace(column, name=f"x{place}", values=values)
