import numpy as np
import pandas as pd
import pytest
from plain_k2ga import k2_probability, ln, plain_k2ga

import blanketbench as bb
from blanketbench.core.graph import has_cycle
from blanketbench.learners.codes import encode
from blanketbench.learners.interface import to_adjacency
from blanketbench.learners.k2ga.engine import Engine
from blanketbench.learners.k2ga.exact import k2_score


def dependent_codes(variables, rows, states, seed):
    rng = np.random.default_rng(seed)
    columns = []
    for index in range(variables):
        column = rng.integers(rng.choice(states), size=rows)
        for parent in rng.integers(index, size=2) if index else []:
            column = np.where(rng.random(rows) < 0.5, columns[parent], column)
        columns.append(column)
    return encode(pd.DataFrame(np.array(columns).T))


@pytest.mark.parametrize(
    ("child", "parents", "expected"),
    [
        ("type", ["legs", "milk", "feathers"], -96.219698),
        ("type", [], -177.073013),
        ("eggs", ["milk"], -19.040850),
    ],
)
def test_known_zoo_families(zoo, child, parents, expected):
    codes = encode(zoo[[child, *parents]])
    graph = np.zeros((len(codes), len(codes)), bool)
    graph[1:, 0] = True
    roots = sum(ln(k2_probability(codes, column, [])) for column in range(1, len(codes)))
    kernel = Engine(codes, 0, required=graph).search(0, 1, [0])[1][0]
    assert kernel - roots == pytest.approx(expected, abs=1e-5)
    assert k2_score(codes, graph) - roots == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("cache_entries", [0, 300, 1 << 20])
@pytest.mark.parametrize(
    ("variables", "rows", "states", "generations", "max_parents"),
    [
        (1, 10, [2], 2, 3),
        (7, 64, [1, 2, 3], 12, 3),
        (12, 130, [2, 5, 9], 8, 5),
        (6, 90, [2, 40, 80], 6, 3),  # too many states for bitsets or a histogram
        (5, 2000, [2, 3], 3, 2),  # more rows in a cell than a byte can count
        (32, 30, [2, 3], 3, 2),  # the last node is a short set's sign bit
        (33, 30, [2, 3], 3, 2),
        (64, 20, [2], 2, 1),
        (70, 25, [2, 3], 2, 2),
    ],
)
def test_whole_search_equals_the_plain_one(
    variables, rows, states, generations, max_parents, cache_entries
):
    codes = dependent_codes(variables, rows, states, seed=variables)
    edges, score = plain_k2ga(codes, generations, 4, max_parents, seed=5)
    graphs, scores = Engine(codes, max_parents, cache_entries=cache_entries).search(
        generations, 4, [9, 5]
    )
    assert set(map(tuple, np.argwhere(graphs[1]))) == edges
    assert scores[1] == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize("cache_entries", [0, 500, 1 << 20])
@pytest.mark.parametrize("variables", [9, 31, 32, 63, 64, 130])
def test_sharing_work_between_probes_changes_nothing(variables, cache_entries):
    codes, rng = dependent_codes(variables, 70, [2, 4], 1), np.random.default_rng(0)
    shared = Engine(codes, 3, probed=True, cache_entries=cache_entries)
    # A copy of a column ties with it everywhere, so its position must settle the ties.
    for probe in [codes[3], rng.permutation(70) % 35, codes[3], rng.permutation(70) % 2]:
        position = rng.integers(variables + 1)
        shared.plant(probe, position)
        alone = Engine(np.insert(codes, position, probe, axis=0), 3)
        for ours, theirs in zip(
            shared.search(5, 5, [1, 2]), alone.search(5, 5, [1, 2]), strict=True
        ):
            np.testing.assert_array_equal(ours, theirs)


def test_fit_reports_the_score_of_its_own_dag(zoo):
    model = bb.K2GA(max_parents=2).fit(zoo)
    graph, codes = to_adjacency(model.edges_, list(zoo)), encode(zoo)
    families = [k2_probability(codes, c, np.flatnonzero(graph[:, c])) for c in range(17)]
    assert model.score_ == pytest.approx(sum(map(ln, families)), abs=1e-9)
    assert not has_cycle(graph) and not (graph & graph.T).any()
    assert graph.sum(axis=0).max() == 2
    assert model(zoo, 0) == model.edges_ != model(zoo, 1)


def test_labels_do_not_matter(zoo):
    relabelled = zoo.astype(str).astype("category").assign(milk=zoo["milk"] == 0)
    assert bb.K2GA().fit(relabelled).edges_ == bb.K2GA().fit(zoo).edges_


def test_more_generations_never_lose_the_elite(zoo):
    scores = [bb.K2GA(generations).fit(zoo).score_ for generations in (0, 5, 20, 100)]
    assert scores == sorted(scores) and scores[0] < scores[-1]


@pytest.mark.parametrize("rows", [2**16 - 1, 2**17])
def test_a_long_tables_counts_do_not_overflow(rows):
    codes = (np.random.default_rng(0).random((3, rows)) < 0.001).astype(int)
    codes[1, : rows // 2] = codes[0, : rows // 2]
    graphs, scores = Engine(codes, 2).search(3, 4, [0])
    assert graphs[0, 0, 1] != graphs[0, 1, 0]
    assert scores[0] == pytest.approx(k2_score(codes, graphs[0]), abs=1e-2)


def test_many_valued_parents_need_no_table_of_configurations():
    rng = np.random.default_rng(0)
    codes = encode(pd.DataFrame(rng.integers(3000, size=(4000, 6))))
    required = np.zeros((6, 6), bool)
    required[1:, 0] = True  # 10¹⁶ configurations
    graphs, scores = Engine(codes, 6, required=required).search(2, 3, [0])
    assert scores[0] == pytest.approx(k2_score(codes, graphs[0]), abs=1e-3)


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (pd.DataFrame({"a": [0.5, 1.25], "b": [0, 1]}), {}, "'a' is continuous: bin it"),
        (pd.DataFrame({"a": ["x", None], "b": [0, 1]}), {}, "'a' has missing values"),
        (pd.DataFrame([[0, 1]], columns=["a", "a"]), {}, "'a' is used twice"),
        (pd.DataFrame({"a": []}), {}, "empty"),
        (np.zeros((2, 2)), {}, "DataFrame"),
        (pd.DataFrame({"a": [0, 1]}), {"population": 0}, "population"),
        (pd.DataFrame({"a": [0, 1]}), {"generations": 1.5}, "generations"),
    ],
)
def test_bad_input_is_named(frame, settings, message):
    with pytest.raises(ValueError, match=message):
        bb.K2GA(**settings).fit(frame)
