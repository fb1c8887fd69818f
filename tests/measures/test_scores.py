"""Graphs are scored as they were claimed, and scores as other libraries score them."""

from itertools import product

import gadjid
import numpy as np
import pandas as pd
import pytest
from graphs import graph_of, random_dag
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from blanketbench.core.equivalence import as_claimed, to_cpdag
from blanketbench.core.graph import has_cycle
from blanketbench.measures.accuracy import benchmark_scores
from blanketbench.measures.curves import GRID, areas, curves, points
from blanketbench.measures.intervals import difference_interval, mean_interval
from blanketbench.measures.ranks import rank_table
from blanketbench.measures.roc import area_by_probe


def gadjids(graph, truth):
    coded = [np.ascontiguousarray(g.astype(np.int8) + (g & g.T)) for g in (truth, graph)]
    return gadjid.ancestor_aid(*coded, "from row to column")[0]


def test_an_undirected_ring_claims_no_arrow():
    truth = graph_of(4, (0, 1), (0, 2), (1, 3), (2, 3))  # its class has the arrows into 3
    for order in ([0, 1, 2, 3], [3, 1, 2, 0], [1, 0, 3, 2]):
        true = truth[np.ix_(order, order)]
        scores = benchmark_scores(true | true.T, true)
        assert [scores[name] for name in ("skeleton_f1", "arrow_f1", "shd")] == [1, 0, 2]
        assert scores["aid"] == gadjids(true | true.T, to_cpdag(true)) > 0


def colliders(graph):
    arrow, apart = graph & ~graph.T, ~(graph | graph.T)
    triples = product(range(len(graph)), repeat=3)
    return {(a, b, c) for a, b, c in triples if a < c and arrow[a, b] & arrow[c, b] & apart[a, c]}


@pytest.mark.parametrize("seed", range(40))
def test_a_graph_gains_arrows_only_if_some_dag_fits_it(seed):
    dag = random_dag(6, seed)
    opened = np.argwhere(dag & (np.random.default_rng(seed).random(dag.shape) < 0.7))
    graph, fits = dag.copy(), []
    graph[tuple(opened.T[::-1])] = True
    for flips in product([False, True], repeat=len(opened)):
        one = graph.copy()
        for (a, b), flip in zip(opened, flips, strict=True):
            one[(a, b) if flip else (b, a)] = False
        if not has_cycle(one) and colliders(one) == colliders(graph):
            fits.append(one)
    np.testing.assert_array_equal(as_claimed(graph), to_cpdag(fits[0]) if fits else graph)


def test_a_reversed_chain_is_the_same_class_and_another_dag():
    chain = graph_of(3, (0, 1), (1, 2))
    scores = benchmark_scores(chain.T, chain)
    assert [scores[name] for name in ("shd", "dag_f1", "dag_shd", "aid")] == [0, 0, 2, 1]


@pytest.mark.parametrize("seed", range(5))
def test_the_adjustment_distance_of_two_dags_is_gadjids(seed):
    graph, truth = random_dag(8, seed), random_dag(8, seed + 10)
    assert benchmark_scores(graph, truth)["aid"] == gadjids(graph, truth)


@pytest.mark.parametrize("seed", range(5))
def test_areas_are_scikit_learns(seed):
    truth, counted = random_dag(9, seed), ~np.eye(9, dtype=bool)
    scores = (np.random.default_rng(seed).random((9, 9)) + truth / 3).round(1)  # with ties
    once = np.triu(counted)
    pairs = (truth | truth.T)[once], np.maximum(scores, scores.T)[once]
    assert areas(scores, truth, counted) == pytest.approx(
        {
            "auprc": average_precision_score(*pairs),
            "auroc": roc_auc_score(*pairs),
            "arrow_auprc": average_precision_score(truth[counted], scores[counted]),
        }
    )
    drawn = curves(scores, truth, counted)
    assert np.trapezoid(drawn["roc"], GRID) == pytest.approx(roc_auc_score(*pairs), abs=0.02)
    assert drawn["precision_recall"].mean() == pytest.approx(
        average_precision_score(*pairs), abs=0.02
    )


def test_a_graph_without_scores_is_one_point():
    truth, graph = graph_of(4, (0, 1), (1, 2)), graph_of(4, (1, 0), (0, 2), (0, 3))
    assert points(graph, truth, ~np.eye(4, dtype=bool)) == {
        "precision_recall": (1 / 2, 1 / 3),
        "roc": (2 / 4, 1 / 2),
    }


def test_friedmans_test_is_scipys_and_the_critical_difference_demsars():
    means = pd.DataFrame(np.random.default_rng(0).random((14, 4)).round(1) + np.arange(4) / 4)
    table = rank_table(means).set_index("index")
    assert table["friedman_p"][0] == pytest.approx(stats.friedmanchisquare(*means.T.values).pvalue)
    assert table["critical_difference"][0] == pytest.approx(1.25, abs=0.005)  # his example
    assert table.index[0] == 3


def test_intervals_are_students_within_the_measures_range():
    ours, theirs = map(pd.Series, np.random.default_rng(0).uniform(0.4, 0.6, (2, 7)))
    assert mean_interval(ours, "auc")[1:] == pytest.approx(
        stats.ttest_1samp(ours, 0).confidence_interval()
    )
    assert difference_interval(ours, theirs, "auc")[1:] == pytest.approx(
        stats.ttest_rel(ours, theirs).confidence_interval()
    )
    assert mean_interval(pd.Series([0.1, 1.0]), "arrow_f1")[1:] == (0, 1)
    assert mean_interval(pd.Series([0, 9]), "shd")[1] == 0


def test_the_probes_shares_of_an_area_have_delongs_error():
    rng = np.random.default_rng(0)
    positive = rng.random(400) < 0.7
    score = (rng.random(400) + positive / 3).round(1)
    shares = area_by_probe(
        pd.DataFrame({"probe": range(400), "positive": positive, "score": score}), "score"
    )
    wins = (np.sign(score[positive, None] - score[~positive]) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert shares.mean() == pytest.approx(roc_auc_score(positive, score))
    assert stats.sem(shares) == pytest.approx(np.sqrt(variance), rel=0.01)
