"""`--outcome` alone: every cause, against statsmodels and known systems."""

import re

import networkx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from asking import ask
from effect_traps import KINDS
from graphs import random_dag
from pgmpy.base import DAG
from scipy.special import expit
from systems import EDGES, ROWS, given_the_truth, linear

from blanketbench.core.errors import InputError
from blanketbench.effects import roles
from blanketbench.report import answer_words


@pytest.mark.parametrize("family", ["logit", "ols"])
def test_a_categorys_effect_is_the_standardised_difference(family):
    rng = np.random.default_rng(0)
    z = rng.normal(size=ROWS)
    dose = np.digitize(z + rng.normal(size=ROWS), [-1, 1])
    line = z / 2 + dose / 2
    y = (rng.random(ROWS) < expit(line)) * 1 if family == "logit" else rng.poisson(8 + 2 * line)
    frame = pd.DataFrame({"z": z, "dose": np.array(["low", "medium", "high"])[dose], "y": y})
    effects = given_the_truth(
        frame, [("z", "dose"), ("z", "y"), ("dose", "y")], outcome="y"
    ).effects
    theirs = getattr(smf, family)("y ~ dose + z", frame).fit(disp=False)
    low, high = (theirs.predict(frame.assign(dose=level)).mean() for level in ("low", "high"))
    row = effects.set_index("contrast").loc["high against low"]
    assert row["low"] < high - low < row["high"] and row["method"] == "AIPW"
    assert row["reference"] == pytest.approx(high - low, 2e-2)


@pytest.mark.parametrize("seed", range(20))
def test_adjustment_sets_block_every_back_door_by_pgmpy(seed):
    dag = networkx.DiGraph(random_dag(8, seed))
    for cause, outcome in ((a, b) for a in dag for b in networkx.descendants(dag, a)):
        given = roles.measured_adjustment(dag, cause, outcome, set(range(1, 8)) | {cause, outcome})
        assert given is not None or networkx.has_path(dag, 0, outcome)
        if given is not None:
            cut = DAG([edge for edge in dag.edges if edge[0] != cause])
            cut.add_nodes_from(dag)
            assert not cut.is_dconnected(cause, outcome, observed=list(given))
            assert not set(given) & networkx.descendants(dag, cause)


def test_an_open_direction_is_said_and_so_is_what_settles_it():
    frame = linear([("a", "y")])
    row = ask(frame, outcome="y").answers.effects.iloc[0]
    assert row[["effect", "low", "high"]].isna().all() and 0.3 < row["is_cause"] < 0.7
    assert row["note"].startswith("Did a come before y? If so, give --forbid y a")
    assert ask(frame, {"forbidden": [("y", "a")]}, outcome="y").answers.effects["low"][0] > 0.6


def test_several_open_causes_are_settled_by_one_flag():
    frame = linear([("a", "b"), ("b", "y")])
    said = answer_words.driver_lines(ask(frame, outcome="y").answers, [])
    assert said[-1].startswith("No estimate for") and said[-1].endswith("list them after --inputs.")


@pytest.mark.parametrize(("curve", "turns"), [(np.square, True), (np.tanh, False), (np.exp, False)])
def test_one_slope_is_not_passed_off_for_a_u(curve, turns):
    x, noise = np.random.default_rng(0).normal(size=(2, ROWS))
    frame = pd.DataFrame({"sleep": 7 + x, "ill": curve(x) + noise})
    note = ask(frame, {"last": ["ill"]}, outcome="ill").answers.effects["note"][0]
    assert (
        bool(re.search(r"falls and then rises, turning near (6\.[89]|7\.[01])", note))
        == turns
        == bool(note)
    )


def test_gaps_widen_the_interval_and_leave_the_effect():
    frame = linear(EDGES)
    gapped = frame.assign(
        x=frame["x"].mask(np.random.default_rng(1).random(ROWS) < expit(frame["y"] - 1))
    )
    whole, row = (
        given_the_truth(own, EDGES, outcome="y", exposure="x").effects.iloc[0]
        for own in (frame, gapped)
    )
    assert (
        row["low"] < 0.7 + 0.7**2 < row["high"]
        and row["high"] - row["low"] > whole["high"] - whole["low"]
    )


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"outcome": "town"}, "'town' has several categories in no order"),
        ({"outcome": "same"}, "'same' is not in use"),
        ({"exposure": "x"}, "needs an --outcome"),
        ({"outcome": "y", "dag": [("z", "x")]}, "'y' is not one of its measured nodes"),
        ({"dag": EDGES, "time": "t"}, "--dag cannot go with --time"),
    ],
)
def test_what_cannot_be_answered_is_refused_by_name(asked, message):
    frame = linear(EDGES).assign(town=list("uvw") * 1000, same=1, t=range(ROWS))
    with pytest.raises(InputError, match=message):
        ask(frame, **asked)


def test_a_linear_effect_is_the_adjusted_regression():
    frame = linear(EDGES)
    row = given_the_truth(frame, EDGES, outcome="y").effects.set_index("cause").loc["x"]
    theirs = smf.ols("y ~ x + z", frame).fit(cov_type="HC3")
    assert row["adjust_for"] == "z"
    assert row[["effect", "low", "high"]].tolist() == pytest.approx(
        [theirs.params["x"], *theirs.conf_int().loc["x"]], abs=5e-4
    )
    assert row["unadjusted"] == pytest.approx(smf.ols("y ~ x", frame).fit().params["x"], abs=1e-5)


@pytest.mark.parametrize("kind", ["curved", "varying", "counts", "skewed-confounder"])
def test_no_kind_of_table_biases_it(kind):
    frame, truth, _ = KINDS[kind](np.random.default_rng(0))
    order = {"tiers": [["z0"], ["x"], ["y"]]}
    row = ask(frame, order, outcome="y").answers.effects.set_index("cause").loc["x"]
    assert row["low"] < truth < row["high"] < row["low"] + max(0.2, truth / 3)


def test_only_knowledge_makes_an_interval_of_0_to_0():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=list("aby"))
    effects = ask(frame, {"last": ["b"]}, outcome="y").answers.effects.set_index("cause")
    theirs = smf.ols("y ~ a", frame).fit(cov_type="HC3").conf_int().loc["a"]
    assert effects.loc["a", ["low", "high"]].tolist() == pytest.approx(theirs.tolist(), abs=0.003)
    assert effects.loc["b", ["low", "high"]].tolist() == [0, 0]


def test_no_note_advises_a_link_or_an_edge_into_what_comes_first():
    rng = np.random.default_rng(3)
    age, noise, more = rng.normal(size=(3, 300))
    frame = pd.DataFrame({"age": age, "town": age + noise, "y": 0.17 * age + more})
    notes = ask(frame, {"first": ["age", "town"]}, outcome="y").answers.effects["note"]
    assert notes.any() and not notes.str.contains("--require|--forbid").any()


def test_a_column_drawn_after_the_outcome_is_not_passed_over():
    frame = linear([("a", "y"), ("b", "y"), ("y", "c")])
    answers = ask(frame, outcome="y").answers
    assert answers.effects.set_index("cause")["caveat"]["c"] == "follows"
    assert "are its effects: c. If they came first, say so with --last y" in " ".join(
        answer_words.driver_lines(answers, [])
    )
