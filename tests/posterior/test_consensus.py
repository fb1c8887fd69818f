"""The sampler against enumeration, and the consensus on the kinds of table that mislead."""

from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd
import pytest
from graphs import graph_of
from scipy.special import expit

from blanketbench.core.case import Case
from blanketbench.core.graph import Graph, has_cycle
from blanketbench.core.knowledge import Knowledge
from blanketbench.posterior.fit import fit_posterior
from blanketbench.posterior.sampling import parent_sets
from blanketbench.posterior.sampling.families import pack_families
from blanketbench.posterior.sampling.sampler import Chain, Sampler, equivalent
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.scenarios.generate import generate
from blanketbench.scenarios.scenario import Scenario


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def consensus_of(frame, **knowledge):
    table, rng = read_table(frame, Reading()).table, np.random.default_rng(0)
    return fit_posterior(Case(table, knowledge=Knowledge(**knowledge)), rng).consensus


def test_estimating_large_parent_sets_gives_the_confidences_of_fitting_them_all(monkeypatch):
    case = generate(Scenario(graph="erdos-renyi", variables=16, degree=7), 4000, 0)
    made, pack = [], parent_sets.ParentSets.families
    monkeypatch.setattr(
        parent_sets.ParentSets,
        "families",
        lambda own, with_estimates: made.append(own) or pack(own, with_estimates),
    )
    lazy = fit_posterior(case, np.random.default_rng(0)).consensus
    assert sum(map(len, made[-1].estimated)) > 20
    monkeypatch.setattr(parent_sets, "FEW_PARENTS", 100)
    exact = fit_posterior(case, np.random.default_rng(0)).consensus
    assert not made[-1].has_estimates
    assert np.abs(lazy.confidence - exact.confidence).mean() < 0.02
    assert (lazy.graph == exact.graph).mean() > 0.97


def test_a_parent_set_far_below_one_of_its_subsets_is_left_out():
    packed = pack_families([{(): 0.0, (1,): -8.0, (2,): -6.0, (1, 2): -12.0}, {(): 1.0}, {(): 2.0}])
    assert packed.scores.tolist() == [0, -6, -12, 1, 2] and packed.first.tolist() == [0, 3, 4, 5]
    assert packed.parents[:3].tolist() == [[-1, -1], [2, -1], [1, 2]]


def test_threads_change_no_draw():
    case = generate(Scenario("erdos-renyi", variables=8, mechanism="mixed"), 500, 0)
    alone, shared = (fit_posterior(case, np.random.default_rng(0), n) for n in (1, 3))
    np.testing.assert_array_equal(alone.draws.shares(), shared.draws.shares())


def edges_of(frame, **keywords):
    return set(Graph.from_matrix(list(frame), consensus_of(frame, **keywords).graph).named_pairs())


def undirected(edges):
    return {edge[::step] for edge in edges for step in (1, -1)}


def chain(rng, names, rows=1500):
    columns = [rng.integers(3, size=rows)]
    for _ in names[1:]:
        columns.append(np.where(rng.random(rows) < 0.6, columns[-1], rng.integers(3, size=rows)))
    return pd.DataFrame(np.array(["oak", "elm", "ash"])[np.transpose(columns)], columns=list(names))


@pytest.mark.parametrize(("seed", "required"), [(0, {}), (1, {}), (2, {1: 0}), (3, {1: 0, 3: 1})])
def test_the_sampler_draws_edges_as_often_as_enumerating_dags_says(seed, required):
    rng, nodes = np.random.default_rng(seed), {0, 1, 2, 3}
    scored = [
        {s: rng.normal() - n for n in range(4) for s in combinations(sorted(nodes - {child}), n)}
        for child in nodes
    ]
    for child, parent in required.items():
        scored[child] = {own: score for own, score in scored[child].items() if parent in own}
    total, weighted = 0, np.zeros((4, 4))
    for sets in product(*scored):
        dag = graph_of(4, *((parent, child) for child in nodes for parent in sets[child]))
        if not (has_cycle(dag) or (dag & dag.T).any()):
            weight = np.exp(sum(scored[child][sets[child]] for child in nodes))
            total, weighted = total + weight, weighted + weight * dag
    sampler = Sampler(pack_families(scored), rng)
    draws = sampler.run(Chain(np.arange(4)), np.ones(6000))[1]
    sampler.unbias(draws, 3)
    drawn = [graph_of(4, *map(tuple, sampler.edges(draw))) for draw in draws]
    assert np.mean(drawn, axis=0) == pytest.approx(weighted / total, abs=0.025)


def test_each_dag_of_a_class_is_as_likely_as_the_others(rng):
    path, turnable = np.array([[0, 1], [1, 2], [2, 3]]), np.ones((4, 4), bool)
    roots = [{0, 1, 2, 3} - set(equivalent(path, turnable, rng)[:, 1]) for _ in range(2000)]
    assert np.bincount([root for (root,) in roots]) / 2000 == pytest.approx([0.25] * 4, abs=0.04)


def test_a_collider_of_categories_is_found_and_noise_is_not(rng):
    a, b, d, flips = rng.integers(2, size=(4, 2000))
    frame = pd.DataFrame({"a": a, "b": b, "c": np.where(rng.random(2000) < 0.1, flips, a | b)})
    found = consensus_of(frame.assign(d=d))
    assert (found.graph == graph_of(4, (0, 2), (1, 2))).all()
    assert 0.95 < found.model_direction[1, 2] < 1 and found.confidence[0, 3] < 0.2
    assert found.direction + found.direction.T == pytest.approx(found.confidence)


def test_knowledge_binds_against_the_data(rng):
    edges = edges_of(chain(rng, "abc"), required=[("c", "a")], forbidden=undirected([("a", "b")]))
    assert ("c", "a") in edges and not edges & {("a", "c"), ("a", "b"), ("b", "a")}


@pytest.mark.parametrize("seed", range(4))
def test_a_long_path_turns_round_to_fit_a_required_edge(seed):
    frame = chain(np.random.default_rng(seed), "abcdefghi")
    assert edges_of(frame, required=[("a", "b")]) == set(pairwise(frame))


def test_random_gaps_make_no_edge_and_an_open_direction_gets_no_arrow(rng):
    frame = chain(rng, "abcdefgh", rows=3000)
    assert edges_of(frame.mask(rng.random(frame.shape) < 0.05)) == undirected(pairwise(frame))


def test_shared_gaps_make_no_edge(rng):
    frame = pd.DataFrame(rng.choice(list("xyz"), (1500, 5)), columns=list("abcde"))
    frame.loc[rng.random(1500) < 0.3, ["a", "b", "c"]] = None
    assert consensus_of(frame).confidence.max() < 0.5


def test_gaps_that_a_column_predicts_make_no_edge(rng):
    frame = pd.DataFrame(rng.choice(list("xyz"), (1500, 5)), columns=list("abcde"))
    for name in "bcd":
        frame.loc[rng.random(1500) < np.where(frame["a"] == "x", 0.5, 0.05), name] = None
    assert consensus_of(frame).confidence.max() < 0.5


def test_one_factor_among_numbers_makes_no_false_edge(rng):
    site, noise = rng.integers(3, size=400), rng.normal(size=(4, 400))
    a, b, c, d = np.array([0, 2, -1])[site] + noise.cumsum(axis=0)
    frame = pd.DataFrame({"site": np.array(list("NSW"))[site], "a": a, "b": b, "c": c, "d": d})
    frame["ok"] = rng.random(400) < expit(d)
    assert undirected(edges_of(frame)) == undirected(pairwise(frame))


@pytest.mark.parametrize(
    "knowledge", [{"tiers": [["age", "sex"]]}, {"first": ["age", "sex"], "last": ["ill"]}]
)
def test_a_cohort_gives_every_cause_and_nothing_points_into_sex(rng, knowledge):
    age, *noise = rng.normal(size=(3, 4000))
    sex = rng.integers(2, size=4000)
    smoker = rng.random(4000) < expit(sex - 1)
    income, pressure = np.exp(sex / 2 + noise[0]), age / 2 + noise[1]
    ill = rng.random(4000) < expit(-2.5 + 0.6 * age + 0.6 * sex + 0.8 * smoker + 0.4 * pressure)
    frame = pd.DataFrame(
        {"age": age, "sex": sex, "smoker": smoker, "income": income, "pressure": pressure}
    )
    edges = edges_of(frame.assign(ill=ill), **knowledge)
    assert {a for a, b in edges if b == "ill"} == {"age", "sex", "smoker", "pressure"}
    assert ("sex", "income") in edges and not any(b == "sex" for _, b in edges)
