import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import blanketbench as bb
from blanketbench.core.binning import bin_column, bin_table
from blanketbench.core.graph import blankets
from blanketbench.learners import controls
from blanketbench.measures.retrieval import retrieve
from blanketbench.measures.roc import auc_samples, roc_curve
from blanketbench.scenarios.probes import Probes, make_folds, make_probes, paper_design


def test_blankets_equal_pgmpys():
    from pgmpy.base import DAG

    rng = np.random.default_rng(0)
    for nodes in [*rng.integers(2, 15, 30), 70]:
        order = rng.permutation(nodes)
        graph = np.triu(rng.random((nodes, nodes)) < 3 / nodes, 1)[np.ix_(order, order)]
        dag = DAG()
        dag.add_nodes_from(range(nodes))
        dag.add_edges_from(np.argwhere(graph).tolist())
        for node, row in enumerate(blankets(graph)):
            assert set(np.flatnonzero(row)) == set(dag.get_markov_blanket(node))


def test_design_has_the_papers_shares():
    alpha, strength = paper_design(100)
    assert len(alpha) == 1100 and (strength > 0).mean() == 0.75
    assert pd.Series(strength[alpha == 0.3]).value_counts().to_dict() == {1: 50, 0.3: 15, 0: 35}


def test_a_probe_copies_a_parent_as_often_as_its_strength():
    codes = np.random.default_rng(0).integers([[2], [3], [4]], size=(3, 20000))
    probes = make_probes(codes, np.zeros(3), np.array([0, 0.4, 1]), 2, seed=1)
    for strength, (first, second), values in zip(
        probes.strength, probes.parents, probes.values, strict=True
    ):
        states = codes.max(axis=1) + 1
        domain = states[first] + states[second]
        copied = (values == codes[first]) | (values == codes[second] + states[first])
        assert first != second and values.max() < domain
        assert copied.mean() == pytest.approx(strength + (1 - strength) * 2 / domain, abs=0.015)


def test_each_row_is_held_out_once():
    held_out = ~make_folds(101, 5, 0)
    assert (held_out.sum(axis=0) == 1).all() and set(held_out.sum(axis=1)) == {20, 21}


def test_bins_are_equal_and_keep_ties_together():
    assert np.bincount(bin_column(np.arange(9.0)[::-1], 3)[0]).tolist() == [3, 3, 3]
    assert bin_column(np.array([1, 2, 3, *[9] * 20]), 3)[0].tolist() == [0] * 3 + [1] * 20
    table = pd.DataFrame({"real": [0.5, np.nan, 0.1, 0.9, 0.7], "word": list("babab")})
    assert bin_table(table, 2).to_dict("list") == {"real": [0, 2, 0, 1, 1], "word": [1, 0, 1, 0, 1]}


def test_retrieval_worked_by_hand():
    # The probe is column 0, so its parents, 0 and 1 of the table, are columns 1 and 2.
    probes = Probes(np.ones(1), np.ones(1), np.array([[0, 1]]), np.array([0]), np.zeros((1, 1)))
    graphs = np.zeros((4, 4, 4), bool)
    graphs[0, [1, 2], 0] = True  # exactly right
    graphs[1, 1, [0, 3]] = True  # one parent, which has another neighbour
    graphs[2, [1, 2, 0], [3, 3, 3]] = True  # found as spouses; column 3 holds both too
    record = retrieve(graphs, probes, 0)
    assert record["score"].tolist() == [1, 0.5, 0.5, 0]
    assert record["strict_hit"].tolist() == [True, False, False, False]
    assert record["recall"].tolist() == [1, 0.5, 1, 0]
    np.testing.assert_array_equal(record["precision"], [1, 1, 2 / 3, np.nan])


def test_areas_equal_scikit_learns(zoo):
    result = bb.mbr(bb.K2GA(5, 4), zoo, queries=10, folds=2, seeds=2)
    records = result.records
    assert len(records) == 11 * 10 * 2 * 2
    assert result.auc == pytest.approx(roc_auc_score(records["positive"], records["score"]))
    curve = roc_curve(records)
    assert result.auc == pytest.approx(np.trapezoid(curve.iloc[:, 2], curve.iloc[:, 1]))
    rates = records.groupby("positive")["strict_hit"].mean()
    assert result.strict_auc == pytest.approx((1 + rates[True] - rates[False]) / 2)
    assert 0.6 < result.auc_low < result.auc < result.auc_high


def test_repeating_a_probes_runs_does_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    once = pd.DataFrame({"probe": range(60), "positive": [0, 1] * 30, "score": rng.random(60)})
    often = pd.concat([once] * 9)
    np.testing.assert_allclose(
        auc_samples(often, "score", 50, 0), auc_samples(once, "score", 50, 0)
    )


@pytest.mark.parametrize("learner", [controls.empty, controls.complete, controls.random])
def test_learners_that_ignore_the_data_score_one_half(zoo, learner):
    result = bb.mbr(learner, zoo, queries=100, folds=1, seeds=2)
    assert result.auc == pytest.approx(0.5, abs=0.025)  # three standard errors
    assert result.strict_auc == pytest.approx(0.5, abs=0.015)


def test_k2ga_gives_the_same_records_as_a_plain_function(zoo):
    model, size = bb.K2GA(4, 4), {"parents": 1, "queries": 2, "folds": 2, "seeds": 2}
    plain = bb.mbr(lambda frame, seed: model(frame, seed), zoo, **size)
    pd.testing.assert_frame_equal(bb.mbr(model, zoo, **size).records, plain.records)


def test_the_learner_sees_its_own_columns_and_a_probe_anywhere(zoo):
    places, labelled = set(), zoo.astype(str)

    def learner(frame, seed):
        (probe,) = set(frame) - set(zoo)
        places.add(frame.columns.get_loc(probe))
        assert frame.drop(columns=probe).equals(labelled)
        return [("milk", "eggs")]

    assert bb.mbr(learner, labelled, queries=12, folds=1, seeds=1).auc == 0.5
    assert places == set(range(18))


@pytest.mark.parametrize(
    ("edges", "settings", "message"),
    [
        ([("milk", "nope")], {}, "unknown column 'nope'"),
        ([("milk", "eggs"), ("eggs", "legs"), ("legs", "milk")], {}, "cycle"),
        (None, {}, "not a list of edges"),
        ([], {"parents": 18}, "18 parents"),
        ([], {"folds": 200}, "200 folds"),
        ([], {"queries": 0}, "queries"),
    ],
)
def test_mistakes_are_named(zoo, edges, settings, message):
    with pytest.raises(ValueError, match=message):
        bb.mbr(lambda frame, seed: edges, zoo, **settings)


def test_more_queries_only_add_probes():
    for fewer, more in zip(paper_design(4), paper_design(9), strict=True):
        np.testing.assert_array_equal(fewer, more[:44])


def test_a_learner_of_numbers_gets_numbers_and_the_curve_has_its_area():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 5)), columns=list("abcde"))

    def learner(given, seed):
        assert (given.nunique() == 400).all()
        strong = given.corr().abs().stack() > 0.2
        return [(a, b) for a, b in strong.index[strong] if a != b]

    result = bb.mbr(learner, frame, parents=1, queries=10, folds=1, seeds=1, continuous=True)
    assert (
        0.95 < result.auc == pytest.approx(np.trapezoid(result.curve["tpr"], result.curve["fpr"]))
    )
