import shlex
import sys
import time
from itertools import combinations

import numpy as np
import pandas as pd
import psutil
import pytest
from running import ROOT

from blanketbench.compare.plan import make_plan
from blanketbench.compare.tasks import Task, split_runs
from blanketbench.compare.worker import run_task
from blanketbench.core.binning import bin_table
from blanketbench.core.case import Case
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.table import Scale, Table
from blanketbench.learners import gaussian
from blanketbench.learners.availability import is_installed
from blanketbench.learners.built_in import METHODS
from blanketbench.learners.catalogue import CONSENSUS, Catalogue
from blanketbench.learners.guided import candidate_skeleton
from blanketbench.learners.interface import learn_graph, load_learner, to_adjacency
from blanketbench.learners.k2ga.engine import Engine
from blanketbench.learners.k2ga.exact import k2_score
from blanketbench.learners.k2ga.tabulated import tabulated_engine
from blanketbench.learners.method import View
from blanketbench.learners.words import manual_table
from blanketbench.measures.accuracy import f1
from blanketbench.pipeline.config import resolve_config
from blanketbench.scenarios.systems import generate_system

ENTRIES = Catalogue(resolve_config({})).entries
NAMES = ["a b", "größe", "=1+1", "<x>", "flat"]
A, B, C, D, FLAT = NAMES


def chain(continuous, rows=300):
    """A - B - C, D on its own, and a constant."""
    a, b, c, d = np.random.default_rng(0).normal(size=(4, rows))
    frame = pd.DataFrame(np.c_[a, a + b / 2, a + b / 2 + c / 2, d, np.ones(rows)], columns=NAMES)
    return frame if continuous else bin_table(frame, 2)


def test_the_default_catalogue_has_every_method():
    functions = {f"blanketbench.learners.{method.function}" for method in METHODS.values()}
    assert {entry.function for entry in ENTRIES.values()} == {*functions, CONSENSUS.function}


@pytest.mark.parametrize("name", ENTRIES)
def test_contract(name):
    entry = ENTRIES[name]
    if not is_installed(entry.needs):
        pytest.skip(f"needs: {entry.needs.install}")
    if entry.needs_time:
        pytest.skip("needs a series")
    learner, frame = load_learner(entry.function, entry.options), chain(entry.view != View.BINS)
    graph = learn_graph(learner, frame, 3)  # which checks names and cycles
    np.testing.assert_array_equal(graph, learn_graph(learner, frame, 3))
    if "controls" not in entry.function:
        linked = graph | graph.T
        assert linked[0, 1] and linked[1, 2] and not linked[4].any()


@pytest.mark.parametrize("name", [n for n, e in ENTRIES.items() if e.honours_knowledge])
@pytest.mark.parametrize("first_tier", [[C], [C, D]])
def test_knowledge_is_honoured(name, first_tier):
    entry = ENTRIES[name]
    known = Knowledge(required=[(D, A)], forbidden=[(B, C), (C, B)], tiers=[first_tier, [B], [A]])
    learner = load_learner(entry.function, entry.options | {"knowledge": known})
    for seed in range(2):
        graph = learn_graph(learner, chain(entry.view != View.BINS), seed)
        assert graph[3, 0] and graph[1, 0]
        assert not (graph[0, 1:4].any() or graph[1, 2] or graph[2, 1])


def test_a_list_makes_a_sweep():
    config = resolve_config(
        {"learners": {"hc": {"method": "tabu", "score": ["bic", "aic"], "max_parents": [1, 2]}}}
    )
    catalogue = Catalogue(config)
    assert len(catalogue.names(["hc"])) == 4
    assert catalogue["hc_max_parents-2_score-aic"].options == {"score": "aic", "max_parents": 2}


def run_own(settings, timeout=30, task=None):
    entry = Catalogue(resolve_config({"learners": {"mine": settings}}))["mine"]
    table = Table.from_arrays(NAMES, chain(continuous=False, rows=20).to_numpy().T, Scale.NOMINAL)
    plan = make_plan(Case(table), folds=2, probes=2, seed=0)
    return run_task(entry, Case(table), plan, task or Task(whole=True), 0, timeout)


def test_a_cycle_in_one_fold_does_not_discard_the_learner(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def f(frame, seed):\n    a, b, c = frame.columns[:3]\n"
        "    return [(a, b), (b, c), (c, a)] if len(frame) < 20 else [(a, b)]"
    )
    runs = run_own({"function": f"{tmp_path}/mine.py:f"}, task=Task(True, (0, 1), (0, 1)))
    assert runs.ok and "cycle" in runs.detail and runs.graph.sum() == 1
    assert (runs.folds[0] == runs.folds[0].T).all() and runs.folds[0].sum() == 6


@pytest.mark.parametrize(("folds", "probes"), [(2, 2), (3, 16), (5, 32), (10, 7)])
def test_tasks_hold_every_run_once(folds, probes):
    tasks = split_runs(folds, probes)
    assert sum(task.whole for task in tasks) == 1
    assert sorted(fold for task in tasks for fold in task.folds) == list(range(folds))
    assert sorted(probe for task in tasks for probe in task.probes) == list(range(probes))


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ("return [('a b', 'größe'), ('größe', 'a b')]", "ok", ""),
        ("return 1 / 0", "crashed", "ZeroDivisionError"),
        ("import sys; sys.exit(0)", "crashed", "SystemExit"),
        ("import os; os._exit(3)", "crashed", "status 3"),
        ("return (", "crashed", "SyntaxError"),
        ("return [('a b', 'a b')]", "cycle", "cycle"),
        ("return [('a b', '<x>'), ('<x>', 'flat'), ('flat', 'a b')]", "cycle", "cycle"),
        ("return [('a b', 'who')]", "unknown-column", "'who'"),
        ("return ['ab']", "invalid", "is not (source, target)"),
    ],
)
def test_a_users_function_gets_a_status(tmp_path, body, status, detail):
    (tmp_path / "mine.py").write_text(f"def f(frame, seed):\n    {body}\n", encoding="utf-8")
    runs = run_own({"function": f"{tmp_path}/mine.py:f"})
    assert runs.status == status and detail in runs.detail
    assert runs.graph.sum() == 2 if status == "ok" else runs.whole is None


def run_program(tmp_path, code, timeout=30):
    (tmp_path / "my program.py").write_text(f"import csv, os, sys, time\n{code}\n")
    words = shlex.join([sys.executable, str(tmp_path / "my program.py")])
    return run_own({"command": words + " {table} {edges} {seed}"}, timeout)


def test_an_outside_program(tmp_path):
    code = """names = next(csv.reader(open(sys.argv[1], encoding="utf-8")))
with open(sys.argv[2], "w", encoding="utf-8") as edges:
    csv.writer(edges).writerows([["source", "target"], names[1:3]])"""
    assert np.argwhere(run_program(tmp_path, code).graph).tolist() == [[1, 2]]
    failed = run_program(tmp_path, "sys.exit('no licence')")
    assert failed.status == "crashed" and "no licence" in failed.detail


def test_a_hung_program_times_out_and_is_ended(tmp_path):
    code = (
        f"print(os.getpid(), file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True); time.sleep(60)"
    )
    assert run_program(tmp_path, code, timeout=2).status == "timeout"
    time.sleep(0.3)
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie"


@pytest.mark.parametrize("seed", range(3))
def test_gaussian_learners_agree_with_pgmpy(seed):
    from pgmpy.causal_discovery import PC, HillClimbSearch

    system = generate_system("linear", 7, 0.3, 300, np.random.default_rng(seed))
    frame = pd.DataFrame(system.values).add_prefix("v")
    climber = HillClimbSearch("bic-g", tabu_length=0, return_type="dag", show_progress=False)
    tester = PC("stable", "pearsonr", n_jobs=1, show_progress=False).fit(frame)
    theirs = to_adjacency(tester.skeleton_.edges(), list(frame))
    ours = learn_graph(gaussian.pc, frame, 0)
    np.testing.assert_array_equal(ours | ours.T, theirs | theirs.T)

    # Ties between an edge's two directions can lead apart, so pgmpy starts from our result.
    from pgmpy.base import DAG

    start = DAG(gaussian.hill_climbing(frame, 0))
    start.add_nodes_from(frame)
    edges = set(start.edges())
    assert (
        edges and set(climber.set_params(start_dag=start).fit(frame).causal_graph_.edges()) == edges
    )


def test_a_filled_trie_searches_as_the_counting_one_does():
    codes = bin_table(
        pd.DataFrame(generate_system("gp", 7, 0.1, 200, np.random.default_rng(0)).values), 3
    )
    codes = codes.to_numpy().T

    def score(child, parents):
        graph = np.zeros((len(parents) + 1,) * 2, bool)
        graph[1:, 0] = True
        return k2_score(codes[[child, *parents]], graph) - k2_score(codes[parents], graph[1:, 1:])

    permitted, required = Knowledge([(0, 1)], [(2, 3), (5, 4)]).matrices(range(7))
    filled = tabulated_engine(score, permitted, required, 3).search(9, 6, [1, 2])
    counted = Engine(codes, 3, permitted=permitted, required=required).search(9, 6, [1, 2])
    np.testing.assert_array_equal(filled[0], counted[0])
    np.testing.assert_allclose(filled[1], counted[1], atol=1e-4)


def test_guided_sees_what_correlation_cannot():
    a, b, c, d, e = np.random.default_rng(0).normal(size=(5, 250))
    frame = pd.DataFrame(
        {"a": a, "b": b, "square": a**2 + c / 4, "fold": abs(a) + abs(b) + d / 4, "e": e}
    )
    truth = to_adjacency([("a", "square"), ("a", "fold"), ("b", "fold")], list(frame))
    learner = load_learner(ENTRIES["guided"].function, ENTRIES["guided"].options)
    assert f1(learn_graph(learner, frame, 0), truth) == 1


def test_candidates_come_from_either_side():
    impacts = np.array([[0, 3, 2, 1], [1, 0, 0, 0], [0, 0, 0, 0], [1, 2, 0, 0]])
    skeleton = candidate_skeleton(impacts, 1)
    assert [pair for pair in combinations(range(4), 2) if skeleton[pair]] == [(0, 1), (1, 3)]


def test_miic_leaves_a_chain_undirected():
    graph = learn_graph(load_learner(ENTRIES["miic"].function, {}), chain(False, rows=2000), 0)
    assert graph[0, 1] and graph[1, 0]


def test_required_parents_with_too_many_states_are_refused_by_name():
    table = Table.from_arrays(list("abcdef"), np.tile(np.arange(40), (6, 1)), Scale.NOMINAL)
    case = Case(table, knowledge=Knowledge(required=[(parent, "f") for parent in "abcde"]))
    runs = run_task(ENTRIES["hc-bic"], case, None, Task(whole=True), 0, 30)
    assert runs.status == "not-applicable" and "'f'" in runs.detail


def test_the_manuals_table_follows_from_the_specs():
    assert manual_table() in (ROOT / "docs/learners.md").read_text()


def test_the_gaussian_climb_never_returns_to_a_graph_when_columns_add_up(monkeypatch):
    seen, reachable = [], gaussian.reachable

    def noting(dag):
        assert dag.tobytes() not in seen
        seen.append(dag.tobytes())
        return reachable(dag)

    monkeypatch.setattr(gaussian, "reachable", noting)
    for seed in range(20):
        seen.clear()
        sizes = np.exp(np.random.default_rng(seed).normal(size=(20_000, 6)).cumsum(axis=1) / 3)
        shares = pd.DataFrame(sizes / sizes.sum(axis=1, keepdims=True))
        assert len(gaussian.hill_climbing(shares, 0)) >= 5 and len(seen) > 5
