"""The model of a child given its parents, against other libraries and closed forms."""

from itertools import product

import numpy as np
import pytest
from graphs import graph_of
from scipy import stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss

from blanketbench.compare.judge import Judge
from blanketbench.core.table import Column, Scale
from blanketbench.learners.orders.completion import complete_model
from blanketbench.models.coding import code_columns
from blanketbench.models.kernels.category import CONCENTRATIONS
from blanketbench.models.signs import signs_and_strengths
from blanketbench.models.smooth import SIGNAL_TO_NOISE, SmoothModel
from blanketbench.scenarios.probes import make_folds

ROWS = 2000
EVERY_ROW = np.ones(ROWS, bool)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def model_of(*columns):
    """Whole numbers are categories."""
    typed = [
        Column(str(n), Scale.REAL if own.dtype.kind == "f" else Scale.NOMINAL, own.astype(float))
        for n, own in enumerate(columns)
    ]
    return complete_model(code_columns(typed), np.random.default_rng(0))


def gain(model, child, parents):
    return model.evidence(child, parents) - model.evidence(child, [])


def test_a_straight_family_is_least_squares(rng):
    x, noise, kind = *rng.normal(size=(2, ROWS)), rng.integers(3, size=ROWS)
    y = x / 2 + np.array([0, 0.5, -0.3])[kind] + noise
    model, inputs = model_of(x, kind, y), np.c_[x, kind == 1, kind == 2]
    theirs = LinearRegression().fit(inputs, stats.zscore(y))
    assert model.fit(2, [0, 1], EVERY_ROW).mean == pytest.approx(theirs.predict(inputs), abs=1e-4)
    likelihood = -ROWS / 2 * np.log(1 - theirs.score(inputs, stats.zscore(y)))
    assert gain(model, 2, [0, 1]) + model.occam[2, :2].sum() == pytest.approx(likelihood, abs=0.05)


@pytest.mark.parametrize("states", [2, 4])
def test_a_category_with_numeric_parents_is_logistic_regression(rng, states):
    inputs = rng.normal(size=(ROWS, 2))
    child = np.argmax(inputs @ rng.normal(size=(2, states)) + rng.gumbel(size=(ROWS, states)), 1)
    model = model_of(*inputs.T, child)
    theirs = LogisticRegression(C=1e6).fit(inputs, child).predict_proba(inputs)
    ours = np.exp(model.fit(2, [0, 1], EVERY_ROW).log_density(model.design.codes[2]))
    assert ours == pytest.approx(theirs[np.arange(ROWS), child], abs=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_a_category_that_its_parents_decide_outright_does_not_diverge(seed):
    rng = np.random.default_rng(seed)
    shares = 0.6 ** np.arange(12)
    x, kind = rng.normal(size=ROWS), rng.choice(12, size=ROWS, p=shares / shares.sum())
    child = np.where(x > 1.5, 12, kind)
    model, inputs = model_of(x, kind, child), np.c_[x, np.eye(12)[kind]]
    theirs = LogisticRegression(C=10, max_iter=1000).fit(inputs, child).predict_proba(inputs)
    ours = model.fit(2, [0, 1], EVERY_ROW).log_density(model.design.codes[2]).mean()
    assert ours == pytest.approx(-log_loss(child, theirs), abs=0.02)
    assert gain(model, 2, [0, 1]) > gain(model, 2, [1]) + 300


def test_an_interaction_that_only_a_table_sees_gets_the_dirichlet_evidence(rng):
    a, b = rng.integers(6, size=(2, ROWS))
    child = np.where(
        rng.random(ROWS) < 0.8, rng.integers(4, size=(6, 6))[a, b], rng.integers(4, size=ROWS)
    )
    shares, expected = np.bincount(child) / ROWS, []
    for concentration in CONCENTRATIONS:
        seen, total = np.zeros((6, 6, 4)), 0.0
        for row in zip(a, b, child, strict=True):  # each row, predicted from those before it
            padded = seen[row[:2]] + concentration * shares
            total += np.log(padded[row[2]] / padded.sum())
            seen[row] += 1
        expected.append(total)
    half_of_the_mean = np.logaddexp.reduce(expected) - np.log(2 * len(expected))
    assert model_of(a, b, child).evidence(2, [0, 1]) == pytest.approx(half_of_the_mean, abs=0.05)


def test_skew_changes_no_evidence(rng):
    x, noise = rng.normal(size=(2, ROWS))
    plain, skewed = model_of(x, x + noise), model_of(np.exp(x), np.exp(2 * (x + noise)))
    assert gain(skewed, 1, [0]) == pytest.approx(gain(plain, 1, [0]), abs=0.01)


def test_curves_and_products_are_seen_and_idle_parents_cost(rng):
    a, b, idle, noise = rng.normal(size=(4, ROWS))
    model = model_of(a, b, idle, a**2 + noise, a * b + noise)
    assert gain(model, 3, [0]) > max(500, gain(model, 3, [0, 2]))
    assert gain(model, 4, [0, 1]) > 300 and gain(model, 2, [0]) < 0


def test_held_out_rows_gain_the_mutual_information(rng):
    x, noise, other = rng.normal(size=(3, ROWS))
    judge = Judge(model_of(x, x + noise, other), make_folds(ROWS, 2, 0))
    gains = judge.gain_over_empty(np.array([graph_of(3, (0, 1))] * 2))
    assert 3 * gains.given_parents.mean() == pytest.approx(np.log(2) / 2, abs=0.03)
    assert 3 * gains.given_blanket.mean() == pytest.approx(np.log(2), abs=0.06)


def test_a_sign_holds_the_other_parents_fixed_and_a_bend_has_none(rng):
    a, *noise = rng.normal(size=(4, ROWS))
    b = a + noise[0] / 2
    model = model_of(a, b, 2 * a - b + noise[1], a**2 + noise[2])  # b and its child rise together
    signs, strengths = signs_and_strengths(model, graph_of(4, (0, 1), (0, 2), (1, 2), (0, 3)))
    assert [signs[0, 1], signs[0, 2], signs[1, 2], signs[0, 3]] == [1, 1, -1, 0]
    assert strengths[0, 1] == pytest.approx(np.corrcoef(a, b)[0, 1], abs=0.002)


def test_the_smooth_evidence_is_that_of_a_gaussian_process(rng):
    values = rng.normal(size=(3, 40))
    values[0] += 3 * values[1] * values[2]
    model = SmoothModel(values)
    curves = np.vstack(model.curves[1:])
    bases = [model.values[1:], curves, np.vstack([curves, model._products([1, 2])])]
    target, each = model.values[0], []
    for basis, ratio in product(bases, SIGNAL_TO_NOISE):
        centred = basis - basis.mean(axis=1, keepdims=True)
        kernel = np.eye(40) + ratio * centred.T @ centred
        unexplained = target @ np.linalg.solve(kernel, target) / (target @ target)
        each.append(unexplained ** (-39 / 2) / np.sqrt(np.linalg.det(kernel)))
    assert model.evidence(0, [1, 2]) == pytest.approx(np.log(np.mean(each)))
