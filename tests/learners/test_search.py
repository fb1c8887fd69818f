"""The compiled search over orders, against a plain one."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from plain_search import PlainSearch

from blanketbench.core.knowledge import Knowledge
from blanketbench.learners.orders.completion import complete_model
from blanketbench.learners.orders.gains import make_scratch, toggling_gains
from blanketbench.learners.orders.learner import search_orders
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.learners.orders.swept import Blocks
from blanketbench.models.coding import code_columns
from blanketbench.scenarios.generate import generate
from blanketbench.scenarios.scenario import Scenario


def searches(variables, seed):
    """Ours after a run, its best DAG's families, and the plain one under the same costs."""
    scenario = Scenario("erdos-renyi", variables=variables, mechanism="mixed")
    table, rng = generate(scenario, 300, seed).table, np.random.default_rng(seed)
    model = complete_model(code_columns(table.columns, curves=0), rng)
    search = OrderSearch(model, *Knowledge().matrices(table.names), rng)
    families = {child: np.flatnonzero(own) for child, own in enumerate(search.run(20)[0].T)}
    terms = [model.straight_terms(column).astype(float) for column in range(variables)]
    return search, families, PlainSearch(terms, search.scorer.costs)


@pytest.mark.parametrize("seed", range(5))
def test_gains_are_those_of_fitting_each_family_afresh(seed):
    search, _, plain = searches(8, seed)
    child, *parents = np.random.default_rng(seed).permutation(8)[:4].tolist()
    gains, family = search.gains(child, np.array(parents)), frozenset(parents)
    for column in set(range(8)) - {child}:
        expected = plain.fit(child, family ^ {column}) - plain.fit(child, family)
        assert gains[column] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("noise", [1, 1e-2, 1e-3, 0])
def test_gains_do_not_drift_over_thousands_of_families(noise):
    """Block 1 is block 2's terms added up, but for the noise. Block 0 is the child."""
    rng = np.random.default_rng(0)
    first = np.cumsum([0, 2, 1, 3, 1, 4, 1, 2])
    terms = rng.normal(size=(first[-1],) * 2) @ rng.normal(size=(first[-1], 200))
    terms[2] = terms[3:6].sum(axis=0) + noise * rng.normal(size=200)
    blocks = Blocks(np.corrcoef(terms), first, np.arange(7), 200.0)
    used, gains, afresh = make_scratch(blocks, first[-1]), *np.empty((2, 7), np.float32)
    for _ in range(3000):
        members = rng.permutation(np.arange(1, 7, dtype=np.int32))[: rng.integers(7)]
        fit = toggling_gains(blocks, 0, members, used, gains)
        expected = toggling_gains(blocks, 0, members, make_scratch(blocks, first[-1]), afresh)
        assert fit == pytest.approx(expected, abs=1e-3)
        assert gains[1:] == pytest.approx(afresh[1:], abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_it_scores_as_well_as_the_best_of_all_orders(seed):
    _, families, plain = searches(6, seed)
    best = max(plain.total(plain.families(order)) for order in permutations(range(6)))
    assert -0.01 < plain.total(families) - best < 1  # the plain one chooses parents greedily too


@pytest.mark.parametrize("seed", range(3))
def test_no_single_move_improves_a_descent(seed):
    search, _, plain = searches(10, seed)
    state = search.descend_from(np.arange(10), search._bare)
    families = {child: np.flatnonzero(own) for child, own in enumerate(search.dag_of(state).T)}
    best = max(plain.total(plain.families(order)) for order in plain.moves(state.order.tolist()))
    assert plain.total(families) > best - 0.01


def test_a_child_may_have_twelve_parents():
    values = np.random.default_rng(0).normal(size=(2000, 13))
    values[:, 12] += values[:, :12].sum(axis=1) / 2
    assert set(search_orders(pd.DataFrame(values), 0)) == {(parent, 12) for parent in range(12)}


def test_a_search_without_time_gives_what_it_has_before_any_restart():
    table = generate(Scenario("erdos-renyi", variables=30, degree=8), 100, 0).table
    frame = pd.DataFrame({column.name: column.values for column in table.columns})
    hurried = search_orders(frame, 0, restarts=200, seconds=0)
    assert hurried == search_orders(frame, 0, restarts=0) != search_orders(frame, 0, restarts=200)
