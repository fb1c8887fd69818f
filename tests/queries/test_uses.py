"""Blankets, rankings, predictions and what-ifs, on systems whose answers are known."""

import re
import shlex

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pgmpy.base import DAG
from running import ROOT
from scipy.special import expit

import blanketbench as bb
from blanketbench.command import arguments, commands

ROWS = 1200


@pytest.fixture(scope="module")
def frame():
    """air and feed → heat → yield ← shift; yield → grade; noise is alone."""
    rng = np.random.default_rng(0)
    air, other, noise, *errors = rng.normal(size=(5, ROWS))
    feed, shift = 5 + 0.6 * air + 0.8 * other, rng.choice(["day", "night"], ROWS)
    heat = air + feed + 0.5 * errors[0]
    made = 2 * heat + 2 * (shift == "day") + errors[1]
    grade = np.where(rng.random(ROWS) < expit(made - 11), "good", "poor")
    columns = {"air": air, "feed": feed, "shift": shift, "heat": heat, "yield": made}
    return pd.DataFrame(columns | {"grade": grade, "noise": noise}).round(3)


@pytest.fixture(scope="module")
def study(frame):
    order = [["heat"], ["yield"], ["grade"]]
    return bb.learn(frame, inputs=["air", "feed", "shift"], tiers=order)


def test_a_blanket_is_pgmpys_and_has_its_roles(study):
    dag, blanket = study.to_dag(), study.blanket("heat").query("probability > 0.5")
    assert nx.is_directed_acyclic_graph(dag) and not dag.has_edge("air", "feed")
    assert set(blanket["column"]) == set(DAG(dag.edges).get_markov_blanket("heat"))
    roles = {"air": "parent", "feed": "parent", "yield": "child", "shift": "spouse"}
    assert dict(zip(blanket["column"], blanket["role"], strict=True)) == roles


def test_an_open_direction_gives_no_role_no_effect_and_no_what_if(frame):
    study = bb.learn(frame[["heat", "yield"]], outcome="yield", set={"heat": 6})
    assert study.blanket("yield").to_numpy().tolist() == [["heat", 0.99, ""]]
    assert study.effects["effect"].isna().all() and study.what_if.empty
    assert "no estimate" in str(study) and study.recommended is None
    with pytest.raises(ValueError, match=r"before or after 'yield'.*--inputs heat"):
        study.simulate({"heat": 6})


def test_a_ranking_of_mixed_columns(study):
    ranked = study.ranking("yield").set_index("column")
    assert ranked.index[:2].tolist() == ["heat", "shift"] and ranked["rank"].is_monotonic_increasing
    assert ranked["relevance"]["noise"] < 0.001 and study.ranking("grade")["column"][0] == "yield"


def test_a_prediction_is_that_of_least_squares_on_the_columns_that_a_row_has(study, frame):
    rows = pd.DataFrame({" AIR": [0.5, 0.5, None], "feed": ["5", None, None]}, index=[7, 8, 9])
    found, seen = study.predict(rows, "heat"), pd.DataFrame({"air": [0.5], "feed": [5]})
    for label, formula in {7: "heat ~ air + feed", 8: "heat ~ air", 9: "heat ~ 1"}.items():
        theirs = smf.ols(formula, frame).fit().get_prediction(seen)
        expected = [theirs.predicted_mean[0], *theirs.conf_int(obs=True)[0]]
        assert found.loc[label].tolist() == pytest.approx(expected, abs=0.25)
    assert study.predict(frame[:5], "heat").equals(study.predict(frame[:5].assign(heat=0), "heat"))


def test_a_categorys_chances(study, frame):
    found = study.predict(pd.DataFrame({"yield": [9.0, 11, 13]}), "grade")
    assert found["good"].tolist() == pytest.approx(expit([-2, 0, 2]), abs=0.06)
    alone = study.predict(pd.DataFrame(index=[0]), "grade")["good"][0]
    assert alone == pytest.approx((frame["grade"] == "good").mean(), abs=0.005)
    assert found.sum(axis=1).tolist() == pytest.approx([1, 1, 1])


def test_setting_is_not_seeing(study, frame):
    drawn = study.simulate({"feed": 6, "shift": "Night"}, rows=6000)
    assert list(drawn) == list(frame) and len(drawn) == 6000
    assert set(drawn["shift"]) == {"night"} and set(drawn["grade"]) == {"good", "poor"}
    # To see a feed of 6 would say that the air is 0.6, and so the heat 6.6.
    assert drawn[["air", "heat", "yield"]].mean().tolist() == pytest.approx([0, 6, 12], abs=0.15)
    assert drawn["heat"].std() == pytest.approx(np.hypot(1, 0.5), abs=0.1)
    assert drawn.equals(study.simulate({"feed": 6, "shift": "Night"}, rows=6000))


def test_each_inputs_effect_holds_the_others_fixed(study):
    asked = study.ask(outcome="heat")
    effects = asked.effects.set_index("cause")
    assert effects["effect"][["air", "feed"]].tolist() == pytest.approx([1, 1], abs=0.06)
    assert (
        effects["effect"]["air"] == study.ask(outcome="heat", exposure="air").effects["effect"][0]
    )
    curve = asked.associations.query("column == 'air'")
    assert np.polyfit(curve["at"].astype(float), curve["mean"], 1)[0] == pytest.approx(
        0.5, abs=0.08
    )


def test_columns_that_determine_each_other_get_no_slopes_and_cannot_be_set_apart(frame):
    tied = frame[["air", "feed", "heat"]].assign(total=frame["air"] + frame["feed"])
    study = bb.learn(tied, inputs=["air", "feed", "total"], outcome="heat")
    assert study.effects["effect"].isna().all()
    with pytest.raises(ValueError, match="'total' never varied so far apart"):
        study.simulate({"total": 7})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"fed": 5}, "no column 'fed'; did you mean 'feed'"),
        ({"shift": "noon"}, "has the levels 'day' and 'night'"),
        ({"feed": "five"}, "takes a finite number"),
        ({"feed": None}, "needs a value"),
        ({"feed": 12}, r"no row comes near feed = 12\. The nearest has feed = 8"),
        ({"air": -2.4, "feed": 7.5}, "no row comes near air = -2.4 and feed = 7.5"),
    ],
)
def test_settings_that_are_refused(study, settings, message):
    with pytest.raises(ValueError, match=message):
        study.simulate(settings)


@pytest.mark.parametrize("design", ["time", "group"])
def test_a_design_is_refused_by_name(frame, design, tmp_path):
    keyed = frame[["air", "heat"]][:200].assign(
        key=np.arange(200) // (1 if design == "time" else 5)
    )
    study = bb.learn(keyed, **{design: "key"}, outcome="heat", out=tmp_path)
    for question in (lambda: study.predict(keyed, "heat"), lambda: study.simulate({"air": 0})):
        with pytest.raises(ValueError, match=f"not supported in a study with --{design}"):
            question()


def test_dummies_booleans_and_codes_in_new_rows(frame):
    region, frame = np.arange(300) % 3, frame[:300]
    table = pd.get_dummies(pd.DataFrame({"region": np.array(list("enw"))[region]}))
    table = table.assign(x=frame["air"], y=5 * region + frame["air"] + frame["noise"])
    table = table.assign(ok=table["y"] + frame["feed"] > 10).sample(frac=1, random_state=0)
    study, rows = bb.learn(table, tiers=[["x"], ["y"], ["ok"]]), table.drop(columns="ok")[:20]
    expected = 5 * region[rows.index] + rows["x"]
    assert (study.predict(rows, "y")["mean"] - expected).abs().max() < 0.6
    with pytest.warns(UserWarning, match="'x' is -999"):
        coded = study.predict(rows.assign(x=-999), "y")
    assert coded.equals(study.predict(rows.drop(columns="x"), "y"))
    assert study.simulate({})["ok"].mean() == pytest.approx(table["ok"].mean(), abs=0.03)


def test_a_counts_interval_follows_its_mean_and_widens_past_the_rows():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 3, 1000)
    study = bb.learn(pd.DataFrame({"x": x, "k": rng.poisson(np.exp(x))}))
    ends = study.predict(pd.DataFrame({"x": [0.2, 2.6, 3.3]}), "k")[["low", "high"]].to_numpy()
    assert ends[:2] == pytest.approx(np.array([[0, 3.5], [7, 21]]), abs=1.5)
    assert ends[2, 0] < np.exp(3.3) < ends[2, 1]


def test_noise_has_no_relevance():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 7)), columns=list("abcdefg"))
    assert bb.learn(frame).ranking("a")["relevance"].max() < 0.03


@pytest.mark.parametrize("seed", range(4))
def test_inputs_that_act_only_together(seed):
    rng = np.random.default_rng(seed)
    (x, f), (noise, u) = rng.uniform(-5, 5, (2, 500)), rng.normal(size=(2, 500))
    study = bb.learn(pd.DataFrame({"x": x, "f": f, "y": x * f + noise, "u": u}), inputs=["x", "f"])
    assert study.simulate({"x": 4, "f": 4})["y"].mean() == pytest.approx(16, abs=0.7)


def test_an_experiment_settles_a_small_tables_direction():
    a, b, forced = np.random.default_rng(0).normal(size=(3, 600))
    is_set = np.arange(600) % 3 == 0
    frame = pd.DataFrame({"a": a, "b": np.where(is_set, forced, a + b), "did": is_set * 1})
    study = bb.learn(frame, intervened={"did": "b"})
    assert study.simulate({"a": 1})["b"].mean() == pytest.approx(1, abs=0.25)


def test_the_tutorial(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/tutorial.md").read_text()
    for line in re.findall(r"^blanketbench (.+)$", page, re.MULTILINE):
        keywords = arguments.keywords_of(arguments.build_parser().parse_args(shlex.split(line)))
        getattr(commands, keywords.pop("command"))(**keywords)
    said = capsys.readouterr().out
    assert "What predicts power: temperature, vacuum" in said and "not settled" in said
    assert said.count("That lowers the probability") == 1  # with --inputs, none is lowered
    assert "Total effects on the mean of power:\n" in said  # no interval is promised
    assert re.search(r"power would be 47[78].+ in place of 454\.\d", said)
    assert re.search(r"temperature \(one unit\): -1\.(8[5-9]|9[0-4])", str(bb.load("plant")))
    assert 'id="before-after"' in (tmp_path / "plant/report.html").read_text()
    exec(re.search(r"```python\n(.+?)```", page, re.DOTALL)[1], {})
    assert re.fullmatch(r"temperature \[480.0, 470.0, 490.0\] 47[78]\n", capsys.readouterr().out)
    with pytest.raises(ValueError, match="The nearest has"):
        bb.load("plant").simulate({"temperature": 10, "vacuum": 78})
