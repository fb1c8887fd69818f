"""Other distances between blankets, and twins of a table."""

import numpy as np
import pandas as pd
import pytest
from graphs import graph_of
from scipy.spatial import distance
from scipy.stats.contingency import association

from blanketbench.core.case import Case
from blanketbench.core.graph import blankets
from blanketbench.core.table import Column, Scale, Table
from blanketbench.measures.retrieval import retrieve
from blanketbench.measures.similarity import cramers_v, retrieval_score, similarities
from blanketbench.posterior.fit import fit_posterior
from blanketbench.posterior.restore import restore_model
from blanketbench.posterior.twins import draw_donors
from blanketbench.scenarios.probes import make_probes


@pytest.mark.parametrize("seed", range(10))
def test_distances_are_scipys_and_the_inner_product_is_mbrs(seed):
    rng = np.random.default_rng(seed)
    graph = np.triu(rng.random((8, 8)) < 0.25, 1) | np.eye(8, k=1, dtype=bool)
    probes = make_probes(rng.integers(2, size=(7, 20)), np.ones(1), np.ones(1), 2, seed)
    position = probes.position[0]
    query = probes.parents[0] + (probes.parents[0] >= position)
    found, asked = similarities(graph, query), np.isin(range(8), query)[None]
    for name in ("cosine", "Jaccard"):
        expected = 1 - distance.cdist(asked, blankets(graph), name.lower())[0]
        np.testing.assert_allclose(found[name], expected, atol=1e-12)
    usual = retrieve(graph[None], probes, 0)["score"][0]
    assert retrieval_score(found["inner product"], position) == usual


def test_nearness_on_a_chain_worked_by_hand():
    nearness = similarities(graph_of(4, (0, 1), (1, 2), (2, 3)), np.array([3]))["nearness"]
    np.testing.assert_allclose(nearness, [0.25 / (21 / 16) ** 0.5, 0.5 / 1.5, 1 / 1.5, 0])


def test_cramers_v_is_scipys():
    first, noise = np.random.default_rng(0).integers(3, size=(2, 200))
    expected = association(pd.crosstab(first, first + noise).to_numpy())
    assert cramers_v(first, first + noise) == pytest.approx(expected)


def test_a_twin_has_its_graphs_dependences_and_the_tables_values():
    rng = np.random.default_rng(0)
    a, b, c = rng.normal(size=(3, 3000))
    values = [a, np.where(rng.random(3000) < 0.1, np.nan, a + b), 1.0 * (a + c > 0)]
    scales = [Scale.REAL, Scale.REAL, Scale.BINARY]
    table = Table.from_columns(list(map(Column, "abc", scales, values)))
    posterior = fit_posterior(Case(table), rng)
    model = restore_model(posterior.case, posterior.state)
    twin = table.recombined(draw_donors(model, graph_of(3, (1, 0)), rng))
    found = pd.DataFrame({own.name: own.values for own in twin.columns}).corr()
    assert found["a"]["b"] == pytest.approx(0.5**0.5, abs=0.04)
    assert found["c"][["a", "b"]].abs().max() < 0.06  # the graph denies it
    for own, real in zip(twin.columns, table.columns, strict=True):
        assert set(own.levels) <= set(real.levels) and (own.gaps == real.gaps).all()
    assert abs(np.corrcoef(twin.columns[0].values, a)[0, 1]) < 0.06
