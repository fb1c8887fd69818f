"""Each form that a learner may return means the same graph."""

import sys
import time

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from blanketbench.core.timing import timed
from blanketbench.learners.command import run_command
from blanketbench.learners.failure import LearnerError
from blanketbench.learners.interface import to_edges
from blanketbench.learners.results import read_result

NAMES = list("abcd")
EDGES = [("a", "c"), ("b", "c"), ("c", "d"), ("d", "c")]
SCORED = [("a", "c", 0.9), ("c", "a", 0.2), ("b", "c", 0.5), ("c", "d", 0.4), ("d", "c", 0.4)]


def matrix(triples):
    frame = pd.DataFrame(0.0, NAMES, NAMES)
    for source, target, size in triples:
        frame.loc[source, target] = size
    return frame


def test_forms_without_scores():
    from pgmpy.base import PDAG

    ones = matrix((*edge, 1) for edge in EDGES)
    for result in (
        iter(EDGES),
        np.array(EDGES),
        ones,
        ones.astype(bool).iloc[::-1],
        pd.DataFrame(EDGES, columns=["from", "to"]),
        nx.DiGraph(EDGES),
        PDAG(EDGES[:2], EDGES[2:3]),
    ):
        graph, scores = read_result(result, NAMES)
        assert to_edges(graph, NAMES) == EDGES and scores is None
    assert to_edges(read_result(nx.Graph(EDGES[2:3]), NAMES).graph, NAMES) == EDGES[2:]


def test_forms_with_scores():
    weighted = nx.DiGraph()
    weighted.add_weighted_edges_from((a, b, -size) for a, b, size in SCORED)
    lines = "\\n".join(",".join(map(str, row)) for row in [("source", "target", "score"), *SCORED])
    program = f"""{sys.executable} -c "import sys; open(sys.argv[1], 'w').write('{lines}')" """
    for result in (
        SCORED,
        np.array(SCORED, object),
        matrix(SCORED),
        -matrix(SCORED),
        pd.DataFrame(SCORED, columns=["source", "target", "score"]),
        weighted,
        run_command(pd.DataFrame(columns=NAMES), 0, program + "{edges}"),
    ):
        graph, scores = read_result(result, NAMES)
        assert to_edges(graph, NAMES) == EDGES
        np.testing.assert_array_equal(scores, matrix(SCORED))


def test_rounding_directs_no_edge():
    graph, scores = read_result([("a", "b", 0.1 + 0.2), ("b", "a", 0.3)], NAMES)
    assert graph.sum() == 2 and scores[0, 1] == scores[1, 0]


def test_causal_learns_graphs():
    pytest.importorskip("causallearn")
    from causallearn.search.ConstraintBased.PC import pc
    from causallearn.search.ScoreBased.GES import ges

    a, b, c, d = np.random.default_rng(0).normal(size=(4, 2000))
    values = np.c_[a, b, a + b + c, a + b + c + d]
    for result in (pc(values, 0.001, show_progress=False), ges(values)):
        assert to_edges(read_result(result, NAMES).graph, NAMES) == EDGES[:3]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ([("a", "b", "high")], "not a number"),
        ([("a", "b", np.nan)], "not a number"),
        ([("a", "b", 1), ("b", "c")], "others have none"),
        (pd.DataFrame(np.ones((2, 3))), "must be square"),
        (pd.DataFrame(np.ones((4, 4))), "unknown column 0"),
        (np.eye(4), "source, target"),
    ],
)
def test_what_is_unclear_is_refused(result, message):
    with pytest.raises(LearnerError, match=message):
        read_result(result, NAMES)


def test_seconds_leave_out_imports(tmp_path, monkeypatch):
    clock = [0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: clock.append(clock.pop() + seconds))
    (tmp_path / "slow_to_load.py").write_text("import time; time.sleep(50)")
    monkeypatch.syspath_prepend(tmp_path)

    def learner():
        import slow_to_load  # noqa: F401

        time.sleep(2)

    assert timed(learner) == (None, 2)
