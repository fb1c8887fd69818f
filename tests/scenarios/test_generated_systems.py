import os
import subprocess
import sys

import numpy as np
import pytest

from blanketbench.core.graph import has_cycle
from blanketbench.scenarios import portable
from blanketbench.scenarios.even_probes import ranking_probes
from blanketbench.scenarios.mechanisms import MECHANISMS
from blanketbench.scenarios.systems import generate_system


@pytest.mark.parametrize("family", MECHANISMS)
@pytest.mark.parametrize(("variables", "dependent"), [(10, 6), (20, 13), (50, 33), (100, 67)])
def test_shape_of_a_system(family, variables, dependent):
    system = generate_system(family, variables, 0, 40, np.random.default_rng(0))
    targets = system.graph.any(axis=0)
    assert targets.sum() == dependent and not has_cycle(system.graph)
    np.testing.assert_array_equal(system.relevance.T > 0, system.graph)
    np.testing.assert_array_equal(system.relevance.max(axis=1), targets)
    np.testing.assert_allclose(system.values.std(axis=0), 1)


def test_least_squares_recovers_the_noise_ratio_and_the_relevances():
    system = generate_system("linear", 20, 0.2, 50000, np.random.default_rng(1))
    for target in np.flatnonzero(system.graph.any(axis=0)):
        inputs, values = system.values[:, system.graph[:, target]], system.values[:, target]
        weights, residual = np.linalg.lstsq(inputs, values)[:2]
        assert residual[0] / (values @ values) == pytest.approx(0.2, abs=0.01)
        relevance = weights**2 * np.mean(inputs**2, axis=0)
        expected = system.relevance[target, system.graph[:, target]]
        np.testing.assert_allclose(relevance / relevance.max(), expected, atol=0.04)


def test_gp_draws_have_the_stated_covariance():
    inputs, rng = np.array([[0.0], [1.0]]), np.random.default_rng(0)
    draws = np.array([MECHANISMS["gp"](inputs, rng)[0] for _ in range(4000)])
    expected = np.exp(-1 / np.linspace(0.5, 2.5, 1000)).mean()
    assert np.mean(draws[:, 0] * draws[:, 1]) == pytest.approx(expected, abs=0.05)


def test_a_ranking_probe_has_its_stated_inputs_and_two_children():
    table = np.random.default_rng(0).normal(size=(5000, 6))
    candidates, target, relevance = next(ranking_probes(table, 1, 0))  # the first is linear
    weights = np.linalg.lstsq(table, target)[0] ** 2
    assert relevance == pytest.approx([*weights / weights.max(), 0, 0], abs=0.03)
    assert (candidates[:, :6] == table).all()
    for child in candidates.T[6:]:
        misfit = [np.linalg.lstsq(x, child)[1][0] for x in (np.c_[table, target], table)]
        assert misfit[0] < 0.99 * misfit[1]


def test_the_portable_steps_agree_with_numpys():
    rng = np.random.default_rng(0)
    exponents, roots = -rng.exponential(20, 1000), rng.normal(size=(30, 40))
    assert portable.exp(exponents) == pytest.approx(np.exp(exponents), rel=1e-13, abs=0)
    covariance, innovations = roots @ roots.T, rng.normal(size=30)
    expected = np.linalg.cholesky(covariance) @ innovations
    assert portable.correlated(covariance, innovations) == pytest.approx(expected, abs=1e-11)


def test_an_older_processors_code_gives_the_same_bits():
    script = (
        "import numpy as np; from blanketbench.scenarios.systems import generate_system\n"
        "for family in 'linear', 'gp':\n"
        "    made = generate_system(family, 10, 0, 250, np.random.default_rng(0))\n"
        "    print(made.values.tolist(), made.relevance.tolist())"
    )
    newer = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    older = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": " ".join(newer)}
    here, there = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | variables)
        for variables in ({}, older)
    )
    assert hash(here) == hash(there)
