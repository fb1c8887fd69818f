"""Symbolic regression, against NumPy and against Operon."""

import numpy as np
import pytest

from blanketbench.core.centring import standardise
from blanketbench.rankers.formulas import formula as symbols
from blanketbench.rankers.formulas.breeding import Chance, breed, problem_of
from blanketbench.rankers.formulas.formula import NODE, evaluate, no_branches, values_of
from blanketbench.rankers.symbolic import SymbolicRegression

FUNCTIONS = {
    symbols.ADD: np.add,
    symbols.SUBTRACT: np.subtract,
    symbols.MULTIPLY: np.multiply,
    symbols.DIVIDE: np.divide,
    symbols.EXP: np.exp,
    symbols.LOG: np.log,
    symbols.SIN: np.sin,
    symbols.COS: np.cos,
    symbols.TANH: np.tanh,
}


def plain_values(nodes, inputs):
    """Reads one formula off an iterator, by the arity of its symbols and not by their sizes."""
    node = next(nodes)
    if node["symbol"] not in FUNCTIONS:
        column = inputs[node["variable"]].astype(float)
        return node["weight"] * (column if node["symbol"] == symbols.VARIABLE else column**0)
    function = FUNCTIONS[node["symbol"]]
    return function(*[plain_values(nodes, inputs) for _ in range(function.nin)])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("symbol", range(symbols.FIRST_UNARY, symbols.FIRST_LEAF))
def test_each_series_is_its_function(symbol):
    inputs = np.linspace(-30, 30, 10_000, dtype=np.float32)[None]
    formula = np.array([(symbol, 2, 0, 0), (symbols.VARIABLE, 1, 0, 1)], NODE)
    expected = FUNCTIONS[symbol](inputs[0].astype(float))
    np.testing.assert_allclose(values_of(formula, inputs.T), expected, rtol=1e-5, atol=1e-5)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("length", [1, 2, 7, 25])
def test_offspring_are_whole_formulas_whose_fitness_is_their_squared_correlation(length):
    rng = np.random.default_rng(length)
    inputs = rng.normal(size=(3, 40)).astype(np.float32)
    target = standardise(inputs[0] * inputs[1] + rng.normal(size=40))
    problem = problem_of(inputs.T, target, length)
    chance = Chance(np.ones(1, np.uint64), rng.normal(size=64), 3)
    young, fitness = np.zeros((102, length), NODE), np.zeros(100)
    parents, agreements = young[:0], []
    for _ in range(10):
        breed(parents, young, fitness, problem, chance)
        parents = young[:100].copy()
        for formula, own in zip(parents, fitness, strict=True):
            nodes = iter(formula[: formula[0]["size"]])
            values = plain_values(nodes, inputs)
            assert next(nodes, None) is None
            varies = np.isfinite(values).all() and values.std() > 1e-5 * abs(values[0])
            squared = np.corrcoef(values, target)[0, 1] ** 2 if varies else 0
            agreements.append(abs(own - squared) < 1e-3)
    assert np.mean(agreements) > 0.95  # single precision loses the likes of sin(exp(1 / x))


@pytest.mark.parametrize("kept_values", [0, 2**13])
def test_kept_branches_change_no_value(kept_values):
    rng = np.random.default_rng(0)
    inputs, young = rng.normal(size=(40, 3)), np.zeros((52, 25), NODE)
    problem, branches = problem_of(inputs, inputs[:, 0], 25), no_branches(inputs, 25, kept_values)
    chance, parents = Chance(np.ones(1, np.uint64), rng.normal(size=64), 3), young[:0]
    for _ in range(20):
        breed(parents, young, np.zeros(50), problem, chance)
        parents = young[:50].copy()
        for formula in parents:
            kept = branches.values[evaluate(formula, branches), :40]
            np.testing.assert_array_equal(kept, values_of(formula, inputs))


def test_it_fits_as_well_as_operon_does():
    operon = pytest.importorskip("pyoperon.sklearn")
    ours, theirs = [], []
    for seed in range(40):  # one run has a standard deviation of 0.15
        rng = np.random.default_rng(seed)
        inputs = rng.normal(size=(150, 8))
        target = np.sin(2 * inputs[:, 0]) + inputs[:, 1] * inputs[:, 2] - inputs[:, 3]
        peer = operon.SymbolicRegressor(
            allowed_symbols="add,sub,mul,div,exp,log,sin,cos,tanh,constant,variable",
            population_size=500,
            generations=50,
            max_length=25,
            optimizer_iterations=0,
            random_state=seed,
        )
        for model, fits in ((SymbolicRegression(random_state=seed), ours), (peer, theirs)):
            predicted = model.fit(inputs, target).predict(inputs)
            fits.append(1 - np.mean((predicted - target) ** 2) / target.var())
    assert np.mean(ours) > np.mean(theirs) - 0.05 > 0.5


def test_a_constant_target_is_predicted_by_no_input():
    inputs = np.random.default_rng(0).normal(size=(30, 3))
    predicted = SymbolicRegression(20, 3).fit(inputs, np.full(30, 2.5)).predict(inputs)
    assert predicted.tolist() == [2.5] * 30
