from itertools import permutations

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import ndcg_score, roc_auc_score

import blanketbench as bb
from blanketbench.measures.sortability import sortability

MEASURES = [bb.ndcg, bb.gini, bb.spearman]


@pytest.mark.parametrize("seed", range(20))
def test_against_other_libraries(seed):
    rng = np.random.default_rng(seed)
    relevance = np.r_[1, 0, rng.random(10) * (rng.random(10) < 0.4)]
    scores = rng.integers(4, size=12)
    expected = ndcg_score([2**relevance - 1], [scores])
    assert bb.ndcg(relevance, scores, discount="sklearn") == pytest.approx(expected)
    assert bb.spearman(relevance, scores) == pytest.approx(spearmanr(relevance, scores)[0])
    assert bb.gini(relevance > 0, scores) == pytest.approx(
        2 * roc_auc_score(relevance > 0, scores) - 1
    )


def test_worked_by_hand():
    relevance, scores, half = [1, 0.5, 0, 0], [2, 1, 4, 3], 2**0.5 - 1
    assert bb.ndcg(relevance, scores) == pytest.approx((1 / np.log2(3) + half / 2) / (1 + half))
    assert bb.gini(relevance, scores) == pytest.approx((-0.5 - 0.75) / (1.5 + 0.25))


@pytest.mark.parametrize("measure", [bb.ndcg, bb.gini])
def test_a_tie_scores_the_mean_over_its_orders(measure):
    relevance = [0.2, 1, 0, 0.6]
    orders = [measure(relevance, [9, *order]) for order in permutations(range(3))]
    assert measure(relevance, [9, 0, 0, 0]) == pytest.approx(np.mean(orders))


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("relevance", "scores", "message"),
    [
        ([1, 0], [1], "length"),
        ([1, np.nan], [1, 2], "NaN"),
        ([1, 0], [np.nan, 2], "NaN"),
        ([0, 0], [1, 2], "all zero"),
        ([1, -1], [1, 2], "negative"),
    ],
)
def test_bad_input_is_named(measure, relevance, scores, message):
    with pytest.raises(ValueError, match=message):
        measure(relevance, scores)


def test_sortability_counts_paths():
    chain = np.eye(3, k=1, dtype=bool)
    assert sortability(np.array([1, 3, 2]), chain) == pytest.approx(2 / 3)
    assert sortability(np.ones(3), chain) == 0.5
