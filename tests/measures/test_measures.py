"""The measures and the recommendation, against cases worked on paper."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from graphs import graph_of, random_dag
from scipy import stats

from blanketbench.compare.recommend import recommend
from blanketbench.measures.accuracy import accuracy
from blanketbench.measures.bootstrap import interval
from blanketbench.measures.held_out import causal_tuning
from blanketbench.measures.probes import rate_samples
from blanketbench.measures.regret import SINGLE_MEASURES, reliability, rule_outcomes
from blanketbench.measures.stability import stability_samples
from blanketbench.studies.guided.tables import ranker_choice_table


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


def test_the_recommendation_names_its_equals_or_else_the_empty_graph():
    agreement = {"a": np.r_[0.9, 0.8], "b": np.r_[0.7, 0.85], "c": np.r_[0.5, 0.5]}
    noise = np.tile([-1.0, 1.0], 50)
    assert recommend(agreement, dict.fromkeys("abc", noise + 1), "empty") == ("a", ["b"], True)
    gains = {"a": noise, "b": noise + 0.1, "c": noise - 1}
    assert recommend(agreement, gains, "empty") == ("empty", ["a", "b"], False)


def test_a_tie_goes_to_the_learner_that_predicts_best():
    agreement = {"a": np.r_[0.9, 0.8], "b": np.r_[0.7, 0.85], "c": np.r_[0.5, 0.5]}
    noise = np.tile([-1.0, 1.0], 50)
    gains = {"a": noise + 1, "b": noise + 2, "c": noise + 3}
    assert recommend(agreement, gains, "empty") == ("b", ["a"], True)


def test_an_interval_holds_an_estimate_that_its_samples_miss():
    assert interval(np.r_[0.99, np.ones(100)]) == (0.99, 0.99, 1)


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
    elsewhere = pd.Series({"a": 0.5, "b": 0.7, "failed": 0.9, "empty": 0})
    regret = rule_outcomes(scores, ["empty"], 0.9, "a", elsewhere).set_index("rule")["regret"]
    expected = {"stability": 0.2, "false_alarm_rate": 0, "recommended": 0.2, "consensus": -0.1}
    expected |= {"random": 0.8 - 1.4 / 3, "best-fixed": 0, "other-samples": 0.2}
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
