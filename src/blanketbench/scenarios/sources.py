"""Where a scenario's rows come from: a random graph, a known network, or the user's table."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from blanketbench.core.case import Case
from blanketbench.core.graph import Graph, Network
from blanketbench.core.locations import bundled_networks
from blanketbench.core.reads import watched
from blanketbench.core.table import Column, Scale, Table
from blanketbench.scenarios.dependent import ancestral_graph, draw_series, with_hidden_causes
from blanketbench.scenarios.experiments import Settings
from blanketbench.scenarios.gaussian_networks import sample_gaussian
from blanketbench.scenarios.graphs import GRAPHS
from blanketbench.scenarios.networks import network_on, sample
from blanketbench.scenarios.scenario import Scenario
from blanketbench.scenarios.variables import Variable, draw_variable, signed_weights

MIXTURE = {Scale.REAL: 0.4, Scale.COUNT: 0.15, Scale.BINARY: 0.25, Scale.NOMINAL: 0.2}
DISCRETE_STRENGTH = 1.5


class Sample(NamedTuple):
    columns: list[Column]
    truth: np.ndarray  # for a series, `[lag, parent, child]`
    settings: Settings | None = None

    @classmethod
    def of_numbers(cls, values: np.ndarray, truth: np.ndarray) -> "Sample":
        """`values[row, column]`."""
        return cls(
            [Column(f"x{n}", Scale.REAL, column) for n, column in enumerate(values.T)], truth
        )

    def as_case(self, bins: int = 3) -> Case:
        table = Table.from_columns(self.columns, bins)
        return Case(table, Graph.from_matrix(table.names, self.truth))


Source = Callable[[int, np.random.Generator], Sample]  # of so many rows


def source_of(scenario: Scenario) -> Source:
    """Any file is read here, once for all the samples."""
    if scenario.graph:
        return partial(_from_random_graph, scenario)
    if scenario.table or scenario.real:
        return partial(_from_table, _read_table(scenario))
    if gaussian := bundled_networks(".json").get(scenario.network or ""):
        return partial(from_gaussian_network, json.loads(watched(gaussian).read_bytes()))
    from blanketbench.reading.graphs.bif import read_bif  # pgmpy takes seconds to import

    path = scenario.bif or bundled_networks(".bif.gz")[scenario.network or ""]
    return partial(from_network, read_bif(watched(path)))


def from_network(network: Network, rows: int, rng: np.random.Generator) -> Sample:
    """Columns are shuffled, since a learner that breaks ties by position could profit otherwise."""
    order = rng.permutation(len(network.names))
    codes = sample(network, rows, rng).astype(float)
    columns = [Column(network.names[node], Scale.NOMINAL, codes[node]) for node in order]
    return Sample(columns, network.graph[np.ix_(order, order)])


def from_gaussian_network(network: dict[str, Any], rows: int, rng: np.random.Generator) -> Sample:
    return Sample.of_numbers(*sample_gaussian(network, rows, rng))


def _from_random_graph(scenario: Scenario, rows: int, rng: np.random.Generator) -> Sample:
    dag = GRAPHS[scenario.graph or ""](scenario.variables, scenario.degree, rng)
    if scenario.lags:
        return Sample.of_numbers(
            *draw_series(dag, scenario.lags, scenario.noise, rows + scenario.lags, rng)
        )
    if not scenario.hidden:
        return _from_dag(dag, scenario, rows, rng)
    whole = with_hidden_causes(dag, scenario.hidden, rng)
    columns = _from_dag(whole, scenario, rows, rng).columns
    return Sample(columns[scenario.hidden :], ancestral_graph(whole, scenario.hidden))


def _from_dag(dag: np.ndarray, scenario: Scenario, rows: int, rng: np.random.Generator) -> Sample:
    if scenario.mechanism == "discrete":
        codes = sample(network_on(dag, DISCRETE_STRENGTH, rng), rows, rng).astype(float)
        return Sample(
            [Column(f"x{n}", Scale.NOMINAL, column) for n, column in enumerate(codes)], dag
        )
    drawn: list[Variable] = []
    factors = rng.standard_normal((rows, scenario.factors))
    settings = (
        Settings.draw(scenario, rows, rng) if scenario.intervened or scenario.context else None
    )
    for child, scale in enumerate(_scales(scenario, len(dag), rng)):
        parents = [drawn[parent] for parent in np.flatnonzero(dag[:, child])]
        loadings = signed_weights(scenario.factors, rng) * rng.integers(2, size=scenario.factors)
        background = factors @ loadings
        for earlier in drawn if scenario.weak else ():
            background += rng.laplace(0, scenario.weak) * earlier.as_input(rng)
        if settings:
            background += settings.shifts[child, settings.of_row]
        law = scenario.mechanism, scenario.noise, rows, rng, background, scenario.uneven
        drawn.append(draw_variable(scale, parents, *law))
        if settings and (forced := settings.was_set(child)).any():
            drawn[child].values[forced] = rng.choice(drawn[child].values, forced.sum())
    columns = [Column(f"x{n}", variable.scale, variable.values) for n, variable in enumerate(drawn)]
    return Sample(columns, dag, settings)


def _scales(scenario: Scenario, count: int, rng: np.random.Generator) -> list[Scale]:
    scales = [Scale.ORDINAL if scenario.mechanism == "ratings" else Scale.REAL] * count
    if scenario.mechanism == "mixed":
        scales = [Scale(scale) for scale in rng.choice(list(MIXTURE), count, p=[*MIXTURE.values()])]
    for node in rng.permutation(count)[: scenario.categories]:
        scales[node] = Scale.NOMINAL
    return scales


def _read_table(scenario: Scenario) -> Sample:
    from blanketbench.reading.case import read_truth
    from blanketbench.reading.options import Reading
    from blanketbench.reading.tables import read_table
    from blanketbench.scenarios.real_tables import real_table

    table, truth = (
        real_table(scenario.real)
        if scenario.real
        else (str(watched(scenario.table or "")), watched(scenario.truth or ""))
    )
    read = read_table(table, Reading())
    return Sample(read.table.columns, read_truth(truth, read.names)[0].matrix)


def _from_table(whole: Sample, rows: int, rng: np.random.Generator) -> Sample:
    """A table that is too short gives all its rows."""
    chosen = rng.permutation(len(whole.columns[0].values))[:rows]
    return whole._replace(columns=[column.take(chosen) for column in whole.columns])
