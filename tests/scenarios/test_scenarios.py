"""Each generator's table has its graph's dependences and independences, and gives nothing away."""

import json
from itertools import combinations

import networkx
import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import cross_val_predict

from blanketbench.core.graph import skeleton
from blanketbench.core.locations import bundled_networks
from blanketbench.measures.sortability import giveaways
from blanketbench.reading.graphs.bif import read_bif
from blanketbench.scenarios.gaussian_networks import sample_gaussian
from blanketbench.scenarios.generate import generate
from blanketbench.scenarios.graphs import GRAPHS
from blanketbench.scenarios.networks import sample
from blanketbench.scenarios.scenario import Scenario

KINDS = [
    *({"mechanism": name} for name in ("linear", "gp", "piecewise", "discrete", "mixed")),
    {"mechanism": "ratings"},
    {"noise": "exponential"},
    {"categories": 2},
    {"skew": 1},
]


def independence_p(table, a, b):
    return stats.chi2_contingency(stats.contingency.crosstab(*table.bins.codes[[a, b]])[1])[1]


def residuals(table, column, given):
    """Of its ranks, by boosted trees, which share nothing with our own models."""
    ranks = stats.rankdata(table.numbers(), axis=1).T
    trees = HistGradientBoostingRegressor(max_iter=25, learning_rate=0.3, max_leaf_nodes=12)
    return ranks[:, column] - cross_val_predict(trees, ranks[:, given], ranks[:, column], cv=2)


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_table_has_its_graphs_dependences_and_independences(kind):
    case = generate(Scenario("erdos-renyi", variables=8, degree=1.75, bins=5, **kind), 4000, 1)
    table, graph = case.table, networkx.DiGraph(case.truth.matrix)
    assert all(independence_p(table, *edge) < 1e-4 for edge in graph.edges)
    separated = 0
    for a, b in combinations(graph, 2):
        if networkx.is_d_separator(graph, a, b, set()):
            assert independence_p(table, a, b) > 1e-3
        elif not skeleton(case.truth.matrix)[a, b] and separated < 3:
            given = sorted(networkx.find_minimal_d_separator(graph, a, b))
            left = [residuals(table, end, given) for end in (a, b)]
            assert abs(np.corrcoef(left)[0, 1]) < 0.06
            separated += 1
    assert separated


@pytest.mark.parametrize("name", GRAPHS)
def test_a_random_graph_has_its_mean_degree(name):
    dag = GRAPHS[name](200, 4, np.random.default_rng(0))
    assert dag.sum() == 400 and not np.tril(dag).any()
    assert (skeleton(dag).sum(axis=0).max() > 15) == (name == "scale-free")


def test_order_and_variance_give_nothing_away():
    cases = [generate(Scenario("erdos-renyi"), 200, seed) for seed in range(30)]
    measured = [giveaways(case.table.numbers().T, case.truth.matrix) for case in cases]
    for name in ("position_sortability", "variance_sortability"):
        assert np.mean([own[name] for own in measured]) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("cause", ["random", "column"])
def test_gaps_have_their_share_and_their_cause(cause):
    scenario = Scenario("erdos-renyi", variables=6, degree=0, gaps=0.2, gap_cause=cause)
    table = generate(scenario, 4000, 0).table
    gaps = np.array([column.gaps for column in table.columns if column.gaps.any()])
    assert gaps.mean() == pytest.approx(0.2, abs=0.015)
    follows = np.abs(np.corrcoef(gaps[0], table.numbers())[0, 1:]).max()
    assert follows > 0.3 if cause == "column" else follows < 0.06


def test_samples_of_asia_have_its_published_frequencies():
    network = read_bif(bundled_networks(".bif.gz")["asia"])
    codes = sample(network, 100_000, np.random.default_rng(0))
    yes = dict(zip(network.names, (codes == 0).mean(axis=1), strict=True))
    assert [yes["lung"], yes["xray"], yes["dysp"]] == pytest.approx(
        [0.055, 0.110, 0.436], abs=0.005
    )


def test_samples_of_ecoli70_have_pgmpys_covariance():
    from pgmpy.factors.continuous import LinearGaussianCPD
    from pgmpy.models import LinearGaussianBayesianNetwork

    stored = json.loads(bundled_networks(".json")["ecoli70"].read_bytes())
    model = LinearGaussianBayesianNetwork(stored["arcs"])
    for name, cpd in stored["cpds"].items():
        beta = [cpd["coefficients"][key][0] for key in ["(Intercept)", *cpd["parents"]]]
        model.add_cpds(LinearGaussianCPD(name, beta, cpd["variance"][0] ** 0.5, cpd["parents"]))
    values, graph = sample_gaussian(stored, 50_000, np.random.default_rng(0))
    expected = np.linalg.eigvalsh(model.to_joint_gaussian()[1])  # whatever the columns' order
    assert graph.sum() == 70 and np.linalg.eigvalsh(np.cov(values.T)) == pytest.approx(
        expected, 0.05
    )
