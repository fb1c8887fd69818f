"""Effects against statsmodels, the check of a user's graph, and hidden causes."""

import re
from itertools import permutations

import networkx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from asking import ask
from graphs import random_dag
from pgmpy.base import DAG
from scipy.special import expit

from blanketbench.answers import roles
from blanketbench.errors import InputError
from blanketbench.graph import Mark
from blanketbench.report import answer_words

ROWS = 3000
EDGES = [("z", "x"), ("z", "y"), ("x", "m"), ("m", "y"), ("x", "y"), ("x", "c"), ("y", "c")]


def linear(edges, seed=0, hidden=()):
    rng, graph, columns = np.random.default_rng(seed), networkx.DiGraph(edges), {}
    for node in networkx.topological_sort(graph):
        columns[node] = sum(0.7 * columns[p] for p in graph.pred[node]) + rng.normal(size=ROWS)
    return pd.DataFrame(columns).drop(columns=list(hidden))


def given_the_truth(frame, edges, **asked):
    others = [pair for pair in permutations(frame, 2) if pair not in edges]
    return ask(frame, {"required": edges, "forbidden": others}, **asked).answers


def test_a_linear_effect_is_the_adjusted_regression_and_each_role_is_named():
    frame = linear(EDGES)
    answers = given_the_truth(frame, EDGES, outcome="y", exposure="x")
    row, theirs = answers.effects.iloc[0], smf.ols("y ~ x + z", frame).fit(cov_type="HC1")
    assert (row["cause"], row["adjust_for"]) == ("x", "z")
    assert row[["effect", "low", "high"]].tolist() == pytest.approx(
        [theirs.params["x"], *theirs.conf_int().loc["x"]], abs=5e-4
    )
    assert row["unadjusted"] == pytest.approx(smf.ols("y ~ x", frame).fit().params["x"], abs=1e-5)
    assert answers.roles == (["z"], ["m"], ["c"], [])


@pytest.mark.parametrize("family", ["logit", "poisson"])
def test_a_categorys_effect_is_the_standardised_difference(family):
    rng = np.random.default_rng(0)
    z = rng.normal(size=ROWS)
    dose = np.digitize(z + rng.normal(size=ROWS), [-1, 1])
    line = z / 2 + dose / 2
    y = (rng.random(ROWS) < expit(line)) * 1 if family == "logit" else rng.poisson(np.exp(line))
    frame = pd.DataFrame({"z": z, "dose": np.array(["low", "medium", "high"])[dose], "y": y})
    effects = given_the_truth(
        frame, [("z", "dose"), ("z", "y"), ("dose", "y")], outcome="y"
    ).effects
    theirs = getattr(smf, family)("y ~ dose + z", frame).fit(disp=False)
    low, high = (theirs.predict(frame.assign(dose=level)).mean() for level in ("low", "high"))
    assert effects.set_index("contrast")["effect"]["high against low"] == pytest.approx(
        high - low, 1e-3
    )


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
    assert row["low"] == 0 and row["high"] > 0.7 and 0.3 < row["is_cause"] < 0.7
    assert row["note"].startswith("No effect, or +0.") and "--forbid y a" in row["note"]
    assert ask(frame, {"forbidden": [("y", "a")]}, outcome="y").answers.effects["low"][0] > 0.6


def confounded_treatment():
    rng = np.random.default_rng(0)
    severity, noise = rng.normal(size=(2, ROWS))
    dose = severity + noise
    return pd.DataFrame(
        {
            "severity": severity,
            "dose": dose,
            "harm": 2 * severity - dose / 2 + rng.normal(size=ROWS),
        }
    )


def test_a_column_that_may_be_a_confounder_is_never_called_a_mediator():
    asked = {"outcome": "harm", "exposure": "dose"}
    answers = ask(confounded_treatment(), {"last": ["harm"]}, **asked).answers
    assert answers.roles == ([], [], [], ["severity"])
    note = answers.effects["note"][0]
    assert sorted(map(float, re.findall(r"(\S+) \(", note))) == pytest.approx([-0.5, 0.5], abs=0.08)
    assert "--forbid" in note and "Adjusted for" not in " ".join(
        answer_words.exposure_lines(answers)
    )
    settled = ask(
        confounded_treatment(), {"last": ["harm"], "first": ["severity"]}, **asked
    ).answers
    assert settled.roles.confounders == ["severity"] and settled.effects["note"][0] == ""


def test_a_graph_that_leaves_out_a_confounder_is_told_so():
    frame = confounded_treatment().assign(other=np.random.default_rng(1).normal(size=ROWS))
    answers = ask(frame, dag=[("dose", "harm")]).answers
    assert {name: set(own) for name, own in answers.omitted.items()} == {
        "severity": {"dose", "harm"},
        "other": set(),
    }
    assert answer_words.check_headline(answers) == "Your graph has left out severity."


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


CHAIN = [("a", "c"), ("b", "c"), ("c", "d"), ("d", "e"), ("b", "f")]


@pytest.mark.parametrize(
    ("drawn", "faults"),
    [
        (CHAIN, []),
        ([e for e in CHAIN if e != ("c", "d")], [["c", "d", "missing"]]),
        ([*CHAIN, ("a", "e")], [["a", "e", "unsupported"]]),
        ([("c", "a"), *CHAIN[1:]], [["c", "a", "reversed"]]),
    ],
)
def test_one_fault_in_a_users_graph_is_named_once(drawn, faults):
    check = ask(linear(CHAIN), dag=drawn).answers.check
    assert check.query("finding != 'supported'").iloc[:, :3].to_numpy().tolist() == faults


def test_an_unmeasured_node_excuses_a_link_and_can_bar_an_effect():
    edges = [("u", "x"), ("u", "y"), ("x", "y"), ("w", "y"), ("u", "v")]
    answers = ask(linear(edges, hidden="u"), dag=edges, outcome="y").answers
    under = answers.effects.set_index("cause")
    assert set(answers.check["finding"]) == {"supported"}
    assert np.isnan(under["dag_effect"]["x"]) and under["dag_effect"]["w"] == pytest.approx(
        0.7, abs=0.08
    )


def marks_of(pag):
    symbols = {Mark.TAIL: "-", Mark.ARROW: ">", Mark.CIRCLE: "o"}
    marks = {e: symbols[e.source_mark] + symbols[e.target_mark] for e in pag.edges()}
    return {f"{pag.names[e.source]} {own} {pag.names[e.target]}" for e, own in marks.items()}


def test_a_hidden_cause_worked_on_paper():
    edges = [("a", "x"), ("u", "x"), ("u", "y"), ("b", "y"), ("y", "z")]
    answers = ask(linear(edges, hidden="u")[list("abxyz")], hidden=True, outcome="z").answers
    assert marks_of(answers.pag) == {"a o> x", "b o> y", "x >> y", "y -> z"}
    notes = answers.effects.set_index("cause")["note"]
    assert "cannot support" not in notes["y"]
    assert "no cause" in notes["x"] and "cannot support" in notes["b"]


def test_knowledge_directs_a_pag():
    frame = linear([("a", "b"), ("b", "c")])
    assert marks_of(ask(frame, hidden=True).answers.pag) == {"a oo b", "b oo c"}
    assert marks_of(ask(frame, {"first": ["a"]}, hidden=True).answers.pag) == {"a o> b", "b -> c"}


@pytest.mark.parametrize("seed", range(15))
def test_fcis_rules_equal_causal_learns(seed):
    from causallearn.search.ConstraintBased.FCI import fci

    from blanketbench.answers.pag_rules import apply_rules

    graph, unused = networkx.DiGraph(random_dag(9, seed)), np.zeros((20, 7))  # two are hidden
    ends = fci(unused, "d_separation", true_dag=graph, show_progress=False)[0].graph.T
    theirs = np.select([ends == -1, ends == 1, ends == 2], [Mark.TAIL, Mark.ARROW, Mark.CIRCLE])

    def is_collider(a, middle, b):
        return middle not in networkx.ancestors(graph, a) | networkx.ancestors(graph, b)

    marks, passes = np.where(theirs, Mark.CIRCLE, Mark.NONE), set()
    for a, middle, b in permutations(range(7), 3):
        if theirs[a, middle] and theirs[middle, b] and not theirs[a, b]:
            if is_collider(a, middle, b):
                marks[a, middle] = Mark.ARROW
            else:
                passes.add((a, middle, b))
    np.testing.assert_array_equal(apply_rules(marks, passes, is_collider), theirs)
