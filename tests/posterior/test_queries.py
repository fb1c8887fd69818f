"""Questions put to a posterior: the check of a user's graph, and hidden causes."""

from itertools import permutations

import networkx
import numpy as np
import pytest
from asking import ask
from graphs import random_dag
from systems import ROWS, confounded_treatment, linear

from blanketbench.core.graph import Mark
from blanketbench.report import answer_words


def test_a_graph_that_leaves_out_a_confounder_is_told_so():
    frame = confounded_treatment().assign(other=np.random.default_rng(1).normal(size=ROWS))
    answers = ask(frame, dag=[("dose", "harm")]).answers
    assert {name: set(own) for name, own in answers.omitted.items()} == {
        "severity": {"dose", "harm"},
        "other": set(),
    }
    assert answer_words.check_headline(answers) == "Your graph has left out severity."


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

    from blanketbench.posterior.pag_rules import apply_rules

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
