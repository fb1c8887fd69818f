"""Rows that depend on each other keep their true links, and gain no false ones, with no flag."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from asking import ask, prepared
from scipy.signal import lfilter

import blanketbench as bb
from blanketbench.checks.serial import find_series
from blanketbench.core.row_filter import RowFilter
from blanketbench.core.table import Scale, Table


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def sure_links(frame, **asked):
    found = ask(frame, **asked)
    pairs = np.argwhere(np.triu(found.consensus.confidence > 0.9))
    return {" ".join(sorted(found.case.table.names[end] for end in pair)) for pair in pairs}


def chain(noise, slope):
    """a → b → c → d, and e alone."""
    frame = pd.DataFrame(noise, columns=list("abcde"))
    for parent, child in ("ab", "bc", "cd"):
        frame[child] += slope * frame[parent]
    return frame.round(3)


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_links_between_random_walks(rng, gaps):
    frame = chain(rng.normal(size=(800, 5)).cumsum(axis=0), 0.4)
    assert sure_links(frame.mask(rng.random(frame.shape) < gaps)) == {"a b", "b c", "c d"}


@pytest.mark.parametrize("rows", [100, 2000])
def test_unrelated_series_that_drift(rng, rows):
    steps = rng.normal(size=(rows, 8)) + 0.3 * rng.normal(size=8)
    assert len(sure_links(pd.DataFrame(steps.cumsum(axis=0)).add_prefix("x"))) <= 1


def test_links_between_people_who_have_two_noisy_rows_each(rng):
    people = chain(rng.normal(size=(900, 5)), 0.28).assign(id=range(900))
    frame = people.loc[people.index.repeat(2)].reset_index(drop=True)
    frame[list("cde")] += rng.normal(0, 0.3, (1800, 3))
    assert sure_links(frame) == {"a b", "b c", "c d"}
    assert prepared(frame).case.dependence.inflation.max() <= 2


def test_links_within_a_few_large_groups(rng):
    sites = rng.integers(12, size=1200)
    frame = chain(rng.normal(size=(1200, 5)), 0.25) + 2 * rng.normal(size=(12, 5))[sites]
    assert sure_links(frame.assign(site_id=sites + 100)) >= {"a b", "b c", "c d"}


def test_the_filter_for_groups_is_generalised_least_squares(rng):
    groups, (x, y) = rng.integers(8, size=60), rng.normal(size=(2, 60))
    ones = 1 / np.sqrt(1 + 2.5 * np.bincount(groups)[groups])  # the filtered intercept
    left = RowFilter(groups, 2.5).apply(np.array([x, y]))
    theirs = sm.GLS(y, sm.add_constant(x), np.eye(60) + 2.5 * (groups[:, None] == groups)).fit()
    ours = sm.OLS(left[1], np.c_[left[0], ones]).fit()
    assert ours.params[0] == pytest.approx(theirs.params[1], abs=1e-3)


def test_a_links_errors_are_bartletts_for_two_autoregressions(rng):
    values = rng.normal(size=(7, 20_000))
    values[:2] = lfilter([1], [1, -0.8], values[:2])
    ties = find_series(Table.from_arrays(list("abcdefg"), values, Scale.REAL), {}, None)
    assert ties.row_filter.order is None and ties.warning.columns == ["a", "b"]
    assert ties.inflation[0, 1] == pytest.approx((1 + 0.64) / (1 - 0.64), rel=0.15)
    assert ties.inflation[0, 2] < 1.05


def test_one_cell_makes_no_measurement_an_id(rng):
    size = rng.integers(60, 140, 400) * 1.0
    frame = pd.DataFrame({"size": size, "kind": size // 20, "y": size + rng.normal(0, 9, 400)})
    frame["power"] = size + rng.normal(0, 9, 200)[size.astype(int)]
    assert not prepared(frame).description.warnings


@pytest.mark.parametrize("spelling", ["region_{}", "{}", "C(region)[T.{}]"])
@pytest.mark.parametrize("first", [0, 1])
def test_dummies_are_one_column(rng, spelling, first):
    region, names = rng.integers(4, size=600), ["east", "north", "south", "west"]
    frame = pd.DataFrame({spelling.format(names[n]): (region == n) * 1 for n in range(first, 4)})
    frame["income"] = np.array([0, 1, -1, 0.5])[region] + rng.normal(size=600)
    frame["spend"] = frame["income"] + rng.normal(size=600)
    table = prepared(frame).case.table
    if first and spelling == "{}":  # nothing says that these are not three traits
        assert table.names == list(frame)
    else:
        assert len(table.names) == 3 and len(table.columns[0].levels) == 4
        assert len(sure_links(frame)) == 2
    assert prepared(frame, {"first": [frame.columns[1]]}).case.table.names == list(frame)


def test_shares_make_no_link_among_themselves(rng):
    shares = (100 * rng.dirichlet([8, 6, 5, 4], 800)).round()
    frame = pd.DataFrame(shares, columns=["sleep", "sit", "walk", "run"])
    frame["y"] = frame["run"] / 10 + rng.normal(size=800)
    assert sure_links(frame) == {"run y"}
    assert "add up to 100" in prepared(frame).description.warnings[0].message
    assert not prepared(frame.assign(sit=rng.permutation(frame["sit"]))).case.wholes


def test_unlike_experiments_beat_the_empty_graph_and_every_pair_has_a_score(rng):
    blocks = np.arange(240) // 80
    frame = chain(rng.normal(size=(240, 5)), 0.6) + 6 * rng.normal(size=(3, 5))[blocks]
    study = bb.evaluate(frame, budget="quick", cores=1, learners=["hc-bic"])
    assert study.recommended != "empty" and "independent" not in str(study)
    assert study.plan.set_index("column")["role"]["(the order of the rows)"] == "time"
    pairs = study.pairs.query("source < target").sort_values("score", ascending=False)
    assert len(pairs) == 10 and pairs["score"].nunique() > 7
    assert set((pairs["source"] + pairs["target"])[:4]) > {"ab", "bc", "cd"}
