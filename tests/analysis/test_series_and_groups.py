"""`--time` and `--group`."""

import numpy as np
import pandas as pd
import pytest
from asking import ask, prepared

from blanketbench.compare.plan import make_plan
from blanketbench.core.errors import InputError
from blanketbench.reading.times import read_times, steps_of

DAYS = pd.date_range("2021-01-01", periods=600)
SERIES_EDGES = {("a", "a", 1), ("b", "b", 1), ("a", "b", 2), ("b", "c", 0)}


def series(rng, steps=600):
    a, b, c = rng.normal(size=(3, steps))
    for step in range(2, steps):
        a[step] += 0.7 * a[step - 1]
        b[step] += 0.5 * b[step - 1] + 0.6 * a[step - 2]
    return pd.DataFrame({"a": a, "b": b, "c": b + c})


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%Y%m%d", "%a, %d %b %Y", "%B %d, %Y"],
)
def test_days_in_any_spelling(spelling):
    assert steps_of(read_times(pd.Series(DAYS.strftime(spelling)), "t")).tolist() == [*range(600)]


@pytest.mark.parametrize(
    ("times", "steps"),
    [
        (pd.date_range("2020", periods=30, freq="MS").strftime("%d/%m/%Y"), range(30)),
        (pd.date_range("2020", periods=30, freq="ME").strftime("%b-%y"), range(30)),
        (pd.bdate_range("2020", periods=30).astype(str), range(30)),
        (["Q3 2020", "Q4 2020", "Q1 2021", "Q3 2021"], [0, 1, 2, 4]),
        (["2020-W52", "2020-W53", "2021-W01"], [0, 1, 2]),
        (["wave 10", "wave 8", "wave 9", "wave 12"], [2, 0, 1, 4]),
        (["1990", "1995", "2000", "2010"], [0, 1, 2, 4]),
        (["3. März 2021", "4. März 2021", "5. März 2021"], [0, 1, 2]),
    ],
)
def test_other_calendars(times, steps):
    assert steps_of(read_times(pd.Series(times), "t")).tolist() == list(steps)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("soon", "line 8: 'soon' is not a date"),
        ("", "line 8"),
        ("03/01/2021", "line 8 repeats the time '03/01/2021' of line 3"),
        ("01/25/2021", "the month first on line 8"),
    ],
)
def test_a_bad_time_is_named(rng, cell, message):
    frame = series(rng).assign(day=DAYS.strftime("%d/%m/%Y"))
    frame.loc[7, "day"] = cell
    with pytest.raises(InputError, match=message):
        prepared(frame, time="day")


def test_lags_are_chosen_and_the_files_order_changes_nothing(rng):
    frame = series(rng).assign(day=DAYS)
    found, shuffled = ask(frame, time="day"), ask(frame.sample(frac=1, random_state=0), time="day")
    assert found.edges == SERIES_EDGES and not found.warnings
    np.testing.assert_array_equal(found.consensus.confidence, shuffled.consensus.confidence)


def test_no_lag_spans_a_missing_step_and_folds_are_blocks_of_time(rng):
    frame = pd.DataFrame({"t": np.arange(100), "square": np.arange(100) ** 2 + 0.5})
    case = prepared(frame.assign(x=rng.random(100)).drop([40, 70]), time="t", lags=2)[0]
    now, before = (np.sqrt(case.table.columns[n].values - 0.5) for n in (0, 4))
    assert case.table.rows == 98 - 3 * 2 and now - before == pytest.approx(2)
    for train in make_plan(case, 3, 2, 0).trains:
        assert not np.any((now[train] > now[~train].min()) & (now[train] < now[~train].max()))


def test_a_shared_trend_and_season_are_no_link(rng):
    days = pd.date_range("2020-01-01", periods=1100)
    shared = np.linspace(0, 4, 1100) + 2 * np.sin(2 * np.pi * days.day_of_year.to_numpy() / 365)
    frame = pd.DataFrame(shared[:, None] + rng.normal(size=(1100, 3)), columns=list("abc"))
    assert {e for e in ask(frame.assign(day=days), time="day").edges if e[0] != e[1]} == set()


def test_knowledge_holds_at_every_lag(rng):
    found = ask(series(rng).assign(day=DAYS), {"forbidden": [("a", "b")]}, time="day")
    assert not any(edge[:2] == ("a", "b") for edge in found.edges)


def test_groups_own_levels_make_no_link_and_fixed_columns_are_explained(rng):
    person, (a, b, c, d) = np.arange(1000) // 10, rng.normal(size=(4, 1000))
    level = 2 * rng.normal(size=100)[person]
    frame = pd.DataFrame({"a": a + level, "b": b - level, "c": a + b + c + level, "d": d + level})
    frame["high"] = np.where(a + b + c + rng.normal(size=1000) > 0, "yes", "no")
    found = ask(
        frame.assign(who=person, sex=person % 2),
        {"first": ["sex", "a", "b", "d"]},
        group="who",
        outcome="c",
    )
    assert found.edges == {("a", "c", 0), ("b", "c", 0), ("c", "high", 0)}
    assert found.warnings["between"].columns == ["sex"]
    effects = found.answers.effects.set_index("cause")
    assert effects["effect_if_cause"][["a", "b"]].tolist() == pytest.approx([1, 1], abs=0.1)
    assert effects["effect"]["d"] == pytest.approx(0, abs=0.05)


def test_a_panel(rng):
    people = [
        series(rng, 40)[20:].assign(who=n) + rng.normal(size=4) * [3, 3, 3, 0] for n in range(60)
    ]
    panel = pd.concat(people).rename_axis("visit").reset_index()
    assert ask(panel, time="visit", group="who").edges == SERIES_EDGES


def test_an_earlier_values_total_effect(rng):
    effects = ask(series(rng, 3000).assign(t=range(3000)), time="t", outcome="c").answers.effects
    expected = {("a", 2): 0.6, ("b", 0): 1, ("b", 1): 0.5, ("b", 2): 0.25, ("a", 0): 0, ("c", 1): 0}
    found = effects.set_index(["cause", "lag"])["effect"]
    assert found[list(expected)].to_dict() == pytest.approx(expected, abs=0.07)
