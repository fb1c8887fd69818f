"""The measures and the advice, against other libraries, enumeration and cases worked on paper."""

import json
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from blanketbench.compare.families import Families
from blanketbench.compare.sampler import sample_dags
from blanketbench.models.continuous import SIGNAL_TO_NOISE, ContinuousModel
from blanketbench.models.discrete import DiscreteModel, fit_table
from pgmpy.base import DAG
from scipy import stats

from blanketbench.compare.consensus import build_consensus
from blanketbench.compare.recommend import recommend
from blanketbench.equivalence import to_cpdag, to_dag
from blanketbench.graph import Graph, Mark, blankets, has_cycle, without_cycles
from blanketbench.knowledge import Knowledge
from blanketbench.locations import bundled_networks
from blanketbench.measures.accuracy import accuracy
from blanketbench.measures.bootstrap import interval
from blanketbench.measures.held_out import causal_tuning, held_out_rows
from blanketbench.measures.probes import rate_samples
from blanketbench.measures.regret import SINGLE_MEASURES, reliability, rule_outcomes
from blanketbench.measures.stability import stability_samples
from blanketbench.report.guided_tables import ranker_choice_table
from blanketbench.scenarios.bif import read_bif
from blanketbench.scenarios.gaussian_networks import sample_gaussian
from blanketbench.scenarios.networks import random_network, sample
from blanketbench.scenarios.probes import make_folds


def graph_of(size, *edges):
    graph = np.zeros((size, size), bool)
    for edge in edges:
        graph[edge] = True
    return graph


def random_dag(size, seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(size)
    return np.triu(rng.random((size, size)) < 0.4, 1)[np.ix_(order, order)]


@pytest.mark.parametrize("seed", range(25))
def test_equivalence_classes_equal_pgmpys(seed):
    dag = random_dag(8, seed)
    theirs = DAG(list(map(tuple, np.argwhere(dag).tolist()))).to_pdag()
    undirected = [edge[::step] for edge in theirs.undirected_edges for step in (1, -1)]
    cpdag = to_cpdag(dag)
    assert (cpdag == graph_of(8, *theirs.directed_edges, *undirected)).all()
    assert (to_cpdag(to_dag(cpdag)) == cpdag).all() and (blankets(cpdag) == blankets(dag)).all()


def colliders(dag):
    return {
        (a, child, b)
        for child, parents in enumerate(dag.T)
        for a, b in combinations(np.flatnonzero(parents), 2)
        if not dag[a, b] and not dag[b, a]
    }


@pytest.mark.parametrize("seed", range(60))
def test_knowledge_directs_what_every_dag_that_fits_it_shares(seed):
    rng = np.random.default_rng(seed)
    dag = np.triu(rng.random((5, 5)) < 0.7, 1)
    known, linked = dag & (rng.random((5, 5)) < 0.3), dag | dag.T
    orders = map(np.array, permutations(range(5)))
    directed = (linked & (place[:, None] < place) for place in orders)
    fitting = [d for d in directed if d[known].all() and colliders(d) == colliders(dag)]
    assert (to_cpdag(dag, known) == np.any(fitting, axis=0)).all()


def test_meeks_fourth_rule():
    dag = graph_of(4, (0, 1), (0, 2), (0, 3), (3, 2), (2, 1))
    assert not to_cpdag(dag, known=graph_of(4, (3, 2), (2, 1)))[1, 0]


def test_a_graph_has_a_mark_at_each_end():
    matrix = graph_of(3, (1, 0), (1, 2), (2, 1))
    graph = Graph.from_matrix(list("abc"), matrix)
    assert graph.edges() == [(1, 0, Mark.TAIL, Mark.ARROW), (1, 2, Mark.TAIL, Mark.TAIL)]
    assert (graph.matrix == matrix).all()


def test_only_the_edges_on_a_cycle_lose_their_direction():
    cycle = [(0, 1), (1, 2), (2, 0)]
    mended = without_cycles(graph_of(4, *cycle, (2, 3), (3, 3)))
    assert (mended == graph_of(4, *cycle, *(edge[::-1] for edge in cycle), (2, 3))).all()


def test_accuracy_worked_by_hand():
    collider, chain = graph_of(4, (0, 2), (1, 2), (2, 3)), graph_of(4, (0, 2), (2, 1))
    result = accuracy(chain, collider)
    assert (result["skeleton_precision"], result["skeleton_recall"]) == (1, 2 / 3)
    assert (result["arrow_f1"], result["blanket_recall"], result["shd"]) == (0, 0.5, 3)
    assert accuracy(chain.T, chain)["shd"] == 0


def test_chance_is_the_mean_over_all_renamings():
    graph, truth = random_dag(5, 1), random_dag(5, 5)
    renamed = [accuracy(graph[np.ix_(p, p)], truth) for p in permutations(range(5))]
    for key in ("skeleton_f1", "blanket_precision", "arrow_f1", "shd"):
        assert renamed[0][f"{key}_chance"] == pytest.approx(np.mean([r[key] for r in renamed]))


def test_held_out_probabilities_equal_those_of_the_whole_joint_table():
    rng = np.random.default_rng(0)
    network = random_network(5, 2, 1.5, rng)
    codes, train = sample(network, 200, rng), np.arange(200) >= 10
    states, tables = codes.max(axis=1) + 1, []
    for child, parents in enumerate(network.parents):
        counts = np.zeros(states[[*parents, child]])
        np.add.at(counts, tuple(codes[[*parents, child]][:, train]), 1)
        tables.append(fit_table(counts.reshape(-1, states[child])).reshape(counts.shape))

    def joint(row):
        return np.prod([t[tuple(row[[*network.parents[n], n]])] for n, t in enumerate(tables)])

    def given_the_rest(row, node):
        others = [np.where(np.arange(5) == node, state, row) for state in range(states[node])]
        return joint(row) / sum(map(joint, others))

    by_parents, by_blanket = DiscreteModel(codes).held_out(network.graph, train)
    rows = codes.T[:10]
    assert by_parents == pytest.approx([np.log(joint(row)) / 5 for row in rows])
    expected = [np.log([given_the_rest(row, node) for node in range(5)]).mean() for row in rows]
    assert by_blanket == pytest.approx(expected)


def test_the_continuous_model_gains_the_mutual_information_of_a_curve():
    x, noise, other = np.random.default_rng(0).normal(size=(3, 2000))
    y = np.abs(x) + noise / 3
    model, trains = ContinuousModel(np.array([x, y, other])), make_folds(2000, 2, 0)
    linked, empty = (
        held_out_rows(model, np.array([graph] * 2), trains)[0].mean()
        for graph in (graph_of(3, (0, 1)), graph_of(3))
    )
    assert 3 * (linked - empty) == pytest.approx(np.log(y.std() * 3), abs=0.04)
    assert model.evidence(1, [0]) > model.evidence(1, [0, 2]) > 0 > model.evidence(2, [0])


@pytest.mark.parametrize("parents", [[1], [1, 2], [1, 2, 3], [1, 2, 3, 4, 5]])
def test_the_continuous_evidence_is_that_of_a_gaussian_process(parents):
    values = np.random.default_rng(0).normal(size=(6, 40))
    values[0] += 3 * values[1] * values[2] + values[3]
    model = ContinuousModel(values)
    target, each = model.values[0], []
    for basis, ratio in product(model._bases(np.array(parents)), SIGNAL_TO_NOISE):
        centred = basis - basis.mean(axis=1, keepdims=True)
        kernel = np.eye(40) + ratio * centred.T @ centred
        unexplained = target @ np.linalg.solve(kernel, target) / (target @ target)
        each.append(unexplained ** (-39 / 2) / np.sqrt(np.linalg.det(kernel)))
    assert model.evidence(0, parents) == pytest.approx(np.log(np.mean(each)))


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


def test_the_sampler_draws_edges_as_often_as_enumeration_says():
    sets = [(c, s) for c in range(3) for n in range(3) for s in combinations({0, 1, 2} - {c}, n)]
    scores = np.random.default_rng(0).normal(size=len(sets))
    padded = np.array([[*parents, 3, 3][:2] for _, parents in sets])
    total, weighted = 0, np.zeros((3, 3))
    for order, chosen in product(
        permutations(range(3)), product(range(4), range(4, 8), range(8, 12))
    ):
        dag = graph_of(3, *((parent, sets[n][0]) for n in chosen for parent in sets[n][1]))
        if not np.tril(dag[np.ix_(order, order)]).any():
            weight = np.exp(scores[list(chosen)].sum())
            total, weighted = total + weight, weighted + weight * dag
    families = Families(np.array([child for child, _ in sets]), padded, scores)
    drawn = sample_dags(families, [np.arange(3)], 2000, np.random.default_rng(0))
    assert drawn.mean(axis=0) == pytest.approx(weighted / total, abs=0.04)


def test_the_consensus_joins_the_right_halves_of_two_wrong_graphs():
    rng = np.random.default_rng(0)
    a, b, d, flips = rng.integers(2, size=(4, 2000))
    c = np.where(rng.random(2000) < 0.1, flips, a | b)
    model, names = DiscreteModel(np.array([a, b, c, d])), list("abcd")
    dags = np.array([graph_of(4, (2, 0), (3, 1)), graph_of(4, (1, 2), (0, 3))])
    found = build_consensus(dags, list(dags), model.evidence, *Knowledge().matrices(names), rng)
    assert (found.graph == graph_of(4, (0, 2), (1, 2))).all()
    assert found.confidence[0, 2] > 0.95 and found.confidence[0, 3] < 0.2
    known = Knowledge(required=[("d", "a")], forbidden=[("b", "c")]).matrices(names)
    bound = build_consensus(dags, list(dags), model.evidence, *known, rng).graph
    assert bound[3, 0] and not bound[0, 3] and not bound[1, 2] and not has_cycle(bound)


@pytest.mark.parametrize("seed", range(12))
def test_the_consensus_turns_a_long_path_round_to_fit_a_required_edge(seed):
    rng = np.random.default_rng(seed)
    columns = [rng.integers(3, size=1500)]
    for _ in range(8):
        columns.append(np.where(rng.random(1500) < 0.6, columns[-1], rng.integers(3, size=1500)))
    path = np.eye(9, k=1, dtype=bool)
    backwards = path.T | np.eye(9, k=-2, dtype=bool)
    known = Knowledge(required=[("a", "b")]).matrices(list("abcdefghi"))
    evidence = DiscreteModel(np.array(columns)).evidence
    assert (build_consensus(backwards[None], [backwards], evidence, *known, rng).dag == path).all()


def test_the_recommendation_names_its_equals_or_else_the_empty_graph():
    agreement = {"a": np.r_[0.9, 0.8], "b": np.r_[0.7, 0.85], "c": np.r_[0.5, 0.5]}
    noise = np.tile([-1.0, 1.0], 50)
    assert recommend(agreement, dict.fromkeys("abc", noise + 1), "empty") == ("a", ["b"], True)
    gains = {"a": noise, "b": noise + 0.1, "c": noise - 1}
    assert recommend(agreement, gains, "empty") == ("empty", ["a", "b"], False)


def test_causal_tuning_takes_the_smallest_of_the_equally_good():
    noise = np.tile([-1.0, 1.0], 50)
    predictive = {"best": noise + 1, "level": 0.95 - noise, "poor": -noise}
    assert causal_tuning(predictive, {"best": 3, "level": 2, "poor": 1}) == "level"


def test_stability_and_rates_worked_by_hand():
    graphs = np.array([graph_of(3, (0, 1), (1, 2)), graph_of(3, (1, 0))])
    assert stability_samples(graphs, 10, 0)[0] == pytest.approx(2 / 3)
    for hits in (0, 3, 8):
        ours = interval(rate_samples(pd.Series(np.arange(8) < hits), 1000))
        assert ours == pytest.approx((hits / 8, *stats.binomtest(hits, 8).proportion_ci()))


def test_regret_and_calibration_worked_by_hand():
    scores = pd.DataFrame(
        {"learner": ["a", "b", "failed", "empty"], "status": ["ok", "ok", "timeout", "ok"]}
        | {"blanket_f1": [0.8, 0.6, np.nan, 0], "recommended": [False, True, False, False]}
        | dict.fromkeys([*SINGLE_MEASURES, "expected_f1"], (1, 2, np.nan, 3))
    )
    regret = rule_outcomes(scores, ["empty"], 0.9, "a").set_index("rule")["regret"]
    expected = {"stability": 0.2, "false_alarm_rate": 0, "recommended": 0.2, "consensus": -0.1}
    expected |= {"random": 0.8 - 1.4 / 3, "best-fixed": 0}
    assert regret[list(expected)].to_dict() == pytest.approx(expected)
    bins = reliability(np.r_[0.05, 0.05, 1, 1], np.r_[False, False, True, False])
    assert bins["share_of_error"].sum() == pytest.approx((0.05 + 0.5) / 2)


def test_a_ranker_is_chosen_by_its_probes_alone():
    rankings = pd.DataFrame(
        {"system": "gp", "variables": 20, "noise": 0.05, "instance": [0, 0, 1, 1]}
        | {"ranker": ["z", "a"] * 2, "ndcg": [0.9, 0.7, 0.9, 0.8], "probe_ndcg": [1, 0, 0, 1]}
    )
    regret = ranker_choice_table(rankings, 10, 0).query("systems == 'all'").set_index("rule")
    assert regret["regret"][["probes", "always a"]].tolist() == pytest.approx([0.05, 0.15])
