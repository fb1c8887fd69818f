"""Tables that would mislead get a warning and no sure edge. Clean ones get none."""

import numpy as np
import pandas as pd
import pytest
from asking import ask, prepared

from blanketbench.checks.sentinels import sentinels_in
from blanketbench.compare.plan import make_plan


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def numbers(values):
    return pd.DataFrame(values).round(3).add_prefix("x")


def kinds(frame):
    return [own.kind for own in prepared(frame)[1].warnings]


def assert_is_safe(frame, kind, cure):
    found = ask(frame)
    assert list(found.warnings) == [kind] and cure in found.warnings[kind].message
    assert found.consensus.confidence.max() < 0.9
    return found


@pytest.mark.parametrize("order", ["dated", "dated and shuffled", "undated", "counted"])
def test_random_walks(rng, order):
    walks = numbers(rng.normal(size=(500, 8)).cumsum(axis=0))
    if order.startswith("dated"):
        walks["day"] = pd.date_range("2020-01-01", periods=500).strftime("%d.%m.%Y")
    if order == "counted":
        walks["year"] = 1900 + np.arange(500) / 4
    frame = walks.sample(frac=1, random_state=0) if "shuffled" in order else walks
    assert_is_safe(frame, "serial", "--time day" if "day" in frame else "--time")


@pytest.mark.parametrize(
    ("name", "spell"), [("patient_id", int), ("who", "P{}".format), ("n", int)]
)
def test_visits_in_any_order_and_under_any_name(rng, name, spell):
    patients = rng.permutation(600) % 30
    frame = numbers(rng.normal(size=(600, 8)) + 1.5 * rng.normal(size=(30, 8))[patients])
    found = assert_is_safe(
        frame.assign(**{name: list(map(spell, patients))}), "grouped", f"--group {name}"
    )
    blocks = found.case.dependence.blocks
    for train in make_plan(found.case, 3, 2, 0).trains:
        assert not set(blocks[train]) & set(blocks[~train])


@pytest.mark.parametrize("states", [2, 3])
def test_repeated_rows(rng, states):
    frame = pd.DataFrame(rng.choice(list("abc")[:states], (200, 10))).add_prefix("c")
    assert_is_safe(
        frame.loc[frame.index.repeat(5)], "duplicates", "taken as 200" if states == 2 else "repeat"
    )


def test_a_code_for_missing(rng):
    frame = numbers(rng.normal(50, 8, size=(500, 8)))
    frame.iloc[rng.random(500) < 0.1, :4] = -999
    assert (
        assert_is_safe(frame, "sentinel", "--na -999").warnings["sentinel"].columns
        == list(frame)[:4]
    )


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([1, 2, 3, 4, 5, 9, 9, 9], [9]),
        ([-99, 18, 25, 60, 998, 999], [-99, 999, 998]),
        ([0, 1, 2, 3, 4, 5, 9], []),
        ([-1, -1, -1, 0, 1], []),
        ([35, 60, 88, 97, 99, 99, 99], []),
    ],
)
def test_what_counts_as_a_code(values, codes):
    assert sentinels_in(np.array(values, float)) == codes


def test_copies_sums_and_predicted_gaps(rng):
    frame = numbers(rng.normal(size=(400, 4)))
    frame = frame.assign(total=frame["x0"] + frame["x1"], x3=frame["x3"].mask(frame["x2"] > 0.5))
    found = [own[:2] for own in prepared(frame)[1].warnings]
    assert found == [("deterministic", ["total", "x0", "x1"]), ("gaps", ["x2", "x3"])]


@pytest.mark.parametrize("by", [["x0"], ["kind"], ["kind", "x0"], ["age"]])
def test_sorted_rows_raise_no_alarm(rng, by):
    kind, age = rng.integers(3, size=2000), rng.integers(18, 80, size=2000)
    frame = numbers(rng.normal(size=(2000, 5)).cumsum(axis=1) + np.c_[kind + age / 10])
    assert kinds(frame.assign(kind=np.array(list("uvw"))[kind], age=age).sort_values(by)) == []


@pytest.mark.parametrize("columns", [3, 6, 12])
def test_few_states_raise_no_alarm(rng, columns):
    frame = pd.DataFrame((rng.random((3000, columns)) < 0.15).cumsum(axis=1) % 2).add_prefix("c")
    assert kinds(frame) == kinds(frame.sort_values(list(frame))) == []
