import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.linear_model import LinearRegression

from blanketbench.core.centring import standardise
from blanketbench.learners.catalogue import ranker_settings
from blanketbench.pipeline.config import resolve_config
from blanketbench.rankers.converged_process import ConvergedProcess
from blanketbench.rankers.gaussian_process import GaussianProcess, negative_log_likelihood
from blanketbench.rankers.impact import Ranker, impacts
from blanketbench.rankers.linear import LeastSquares

CONFIG = resolve_config(
    {"rankers": {"added": {"regressor": "sklearn.ensemble.ExtraTreesRegressor"}, "sr": {"runs": 2}}}
)


def example():
    rng = np.random.default_rng(0)
    inputs = np.c_[rng.normal(size=(120, 5)), np.ones(120)]
    return inputs, 2 * inputs[:, 3] - inputs[:, 1] + 0.1 * rng.normal(size=120)


def rank_with(name, seed=7):
    return Ranker(**ranker_settings(CONFIG, name)).rank(*example(), seed)


@pytest.mark.parametrize("name", CONFIG["rankers"])
def test_contract(name):
    scores = rank_with(name)
    assert scores.shape == (6,) and np.isfinite(scores).all()
    assert np.argsort(-scores)[:2].tolist() == [3, 1]
    assert scores[5] == 0  # a constant column
    np.testing.assert_array_equal(rank_with(name), scores)


def test_another_process_gives_the_same_numbers():
    code = "from test_rankers import *\nprint([rank_with(n).tolist() for n in CONFIG['rankers']])"
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", code],
            cwd=ROOT / "tests/rankers",
            env=os.environ
            | {"PYTHONPATH": "..", "PYTHONHASHSEED": seed, "OPENBLAS_NUM_THREADS": "1"},
        )
        for seed in "12"
    ]
    assert outputs[0] == outputs[1] != b""
    assert (rank_with("sr") != rank_with("sr", seed=8)).any()


def test_impact_is_the_drop_in_squared_correlation():
    inputs, target = example()
    model = LinearRegression().fit(inputs, target)

    def fit(table):
        return np.corrcoef(model.predict(table), target)[0, 1] ** 2

    altered = [np.where(np.arange(6) == n, np.median(inputs, axis=0), inputs) for n in range(6)]
    expected = [fit(inputs) - fit(table) for table in altered]
    ours = impacts(LeastSquares().fit(inputs, target), inputs, target, "median", 0)
    np.testing.assert_allclose(ours, expected, atol=1e-9)


def test_skipping_unused_inputs_changes_no_impact():
    inputs, target = example()
    model = Ranker(**ranker_settings(CONFIG, "sr")).build(0).fit(inputs, inputs[:, 3] ** 2)
    skipping = impacts(model, inputs, target, "shuffle", 0)
    assert len(model.used_inputs_) < 6
    del model.used_inputs_
    np.testing.assert_allclose(skipping, impacts(model, inputs, target, "shuffle", 0), atol=1e-9)


@pytest.mark.parametrize("how", ["median", "shuffle"])
@pytest.mark.parametrize("name", ["gpr", "tuned", "additive"])
def test_a_models_shortcut_to_its_impacts_changes_none(name, how):
    model = Ranker(**ranker_settings(CONFIG, name)).build(0).fit(*example())
    plain = impacts(SimpleNamespace(predict=model.predict), *example(), how, 0)
    np.testing.assert_allclose(impacts(model, *example(), how, 0), plain, atol=1e-9)


def scikit_learns(parameters):
    weights, signal, noise = np.exp(parameters[:-2]), *np.exp(parameters[-2:])
    kernel = RBF(weights**-0.5) * ConstantKernel(signal) + WhiteKernel(noise)
    return GaussianProcessRegressor(kernel, alpha=0, optimizer=None)


@pytest.mark.parametrize("seed", range(3))
def test_gpr_likelihood_and_gradient_equal_scikit_learns(seed):
    parameters = np.random.default_rng(seed).normal(-1, 1, 8)
    peer = scikit_learns(parameters).fit(*example())
    likelihood, gradient = peer.log_marginal_likelihood(peer.kernel_.theta, eval_gradient=True)
    value, ours = negative_log_likelihood(parameters, *example())
    assert value == pytest.approx(-likelihood, rel=1e-10)
    # Their parameter is log length, which is -1/2 of our log weight.
    np.testing.assert_allclose(ours, np.r_[gradient[:-2] / 2, -gradient[-2:]], atol=1e-7)


@pytest.mark.parametrize("rows", [1, 11, 12, 23, 24, 25, 250])
def test_gpr_likelihood_wherever_the_rows_end_in_a_tile(rows):
    rng = np.random.default_rng(rows)
    parameters, data = rng.normal(-1, 1, 5), (rng.normal(size=(rows, 3)), rng.normal(size=rows))
    peer = scikit_learns(parameters).fit(*data)
    likelihood, gradient = peer.log_marginal_likelihood(peer.kernel_.theta, eval_gradient=True)
    value, ours = negative_log_likelihood(parameters, *data)
    assert value == pytest.approx(-likelihood, rel=1e-10)
    np.testing.assert_allclose(ours, np.r_[gradient[:-2] / 2, -gradient[-2:]], atol=1e-7)


def test_a_singular_kernel_gets_more_noise():
    inputs, parameters = np.zeros((30, 1)), np.log([1, 1e4, 1e-20])
    value, gradient = negative_log_likelihood(parameters, inputs, np.ones(30))
    assert np.isfinite([value, *gradient]).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(3))
def test_the_converged_process_reaches_scikit_learns_peak(seed):
    rng = np.random.default_rng(seed)
    inputs = standardise(rng.normal(size=(80, 4)))
    target = standardise(np.sin(2 * inputs[:, 0]) * inputs[:, 1] + 0.2 * rng.normal(size=80))
    peer = scikit_learns(np.log([0.25] * 4 + [1, 0.1])).set_params(optimizer="fmin_l_bfgs_b")
    peak = peer.fit(inputs, target).log_marginal_likelihood_value_
    parameters = ConvergedProcess().fit(inputs, target).parameters_
    assert -negative_log_likelihood(parameters, inputs, target)[0] == pytest.approx(peak, abs=0.02)


def test_gpr_predicts_as_scikit_learn_does():
    inputs, target = example()
    inputs = (inputs[:, :5] - inputs[:, :5].mean(axis=0)) / inputs[:, :5].std(axis=0)
    model = GaussianProcess().fit(inputs, target)
    peer = scikit_learns(model.parameters_).set_params(normalize_y=True).fit(inputs, target)
    np.testing.assert_allclose(model.predict(inputs / 2), peer.predict(inputs / 2), atol=1e-6)
