"""Graphs as tables, and in other programs' formats. An edge both ways is undirected."""

import re
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from blanketbench.core.graph import Graph, Mark
from blanketbench.core.table import Table
from blanketbench.posterior.posterior import pair_scores
from blanketbench.report.findings import Findings
from blanketbench.report.link_states import State, drawn_graph, link_states

if TYPE_CHECKING:
    import networkx

LEAST_LISTED = 0.01
WIDE, BEST_OF_WIDE = 200, 50  # in a table of more columns, only each one's best pairs are listed
GROUNDS = np.array(["", "knowledge", "collider", "shape", "experiment"], object)  # by `Ground`
# Graphviz reads backslash sequences and HTML entities in a label.
DOT_ESCAPES = str.maketrans({"\\": "\\\\", "&": "&amp;"})
MEANINGS = {
    (Mark.TAIL, Mark.ARROW): "{0} causes {1}",
    (Mark.ARROW, Mark.ARROW): "something unmeasured drives both {0} and {1}",
    (
        Mark.CIRCLE,
        Mark.ARROW,
    ): "cannot tell whether {0} causes {1}, or something unmeasured drives both",
    (Mark.CIRCLE, Mark.CIRCLE): "cannot tell which of {0} and {1} causes the other, if either does",
}


def pair_rows(table: Table, listed: np.ndarray, **facts: np.ndarray) -> pd.DataFrame:
    """Under the user's own names, so an earlier value is a `lag` and the calendar is left out."""
    names, lags = (np.array(part) for part in zip(*table.origins, strict=True))
    listed = listed & (names != "")[:, None] & (names != "") & (lags == 0)
    sources, targets = np.nonzero(listed)
    ends = {"source": names[sources].astype(object), "target": names[targets].astype(object)}
    return pd.DataFrame(ends | {name: fact[listed] for name, fact in facts.items()}).assign(
        lag=lags[sources]
    )


def edge_table(graph: Graph, table: Table) -> pd.DataFrame:
    edges = pair_rows(table, graph.matrix)
    return edges if table.lags else edges.drop(columns="lag")


def consensus_table(findings: Findings) -> pd.DataFrame:
    found = findings.posterior.consensus
    return _with_states(
        findings, drawn := drawn_graph(found), _with_confidence(findings, drawn, sign=found.sign)
    )


def pair_table(findings: Findings) -> pd.DataFrame:
    found, relevance = findings.posterior.consensus, findings.advice.relevance
    listed = found.model_confidence >= LEAST_LISTED
    if relevance is None:
        return _with_states(findings, listed, _with_confidence(findings, listed))
    scores = pair_scores(found, relevance)
    is_best = np.argsort(np.argsort(-scores, axis=0, kind="stable"), axis=0) < BEST_OF_WIDE
    listed |= (is_best | is_best.T | (len(scores) <= WIDE)) & ~np.eye(len(scores), dtype=bool)
    of_listed = pair_rows(findings.case.table, listed, score=scores)["score"]
    return _with_states(
        findings, listed, _with_confidence(findings, listed).assign(score=of_listed)
    )


def _with_states(findings: Findings, listed: np.ndarray, rows: pd.DataFrame) -> pd.DataFrame:
    states = link_states(findings.posterior.consensus)
    return rows.assign(state=pair_rows(findings.case.table, listed, state=states)["state"])


def _with_confidence(findings: Findings, listed: np.ndarray, **facts: np.ndarray) -> pd.DataFrame:
    found, table = findings.posterior.consensus, findings.case.table
    first = pair_rows(
        table, listed, confidence=found.confidence, direction=found.direction, **facts
    )
    later = pair_rows(
        table,
        listed,
        model_confidence=found.model_confidence,
        model_direction=found.model_direction,
        rests_on=GROUNDS[found.rests_on],
    )
    return first.join(later.drop(columns=["source", "target", "lag"]))


def pag_table(findings: Findings) -> pd.DataFrame:
    origins, rows = findings.case.table.origins, []
    for edge in findings.answers.pag.edges() if findings.answers.pag else []:
        (source, lag), (target, target_lag) = origins[edge.source], origins[edge.target]
        marks = edge.source_mark, edge.target_mark
        if target_lag:
            source, target, lag, marks = target, source, target_lag, marks[::-1]
        if source and target:
            meaning = MEANINGS[marks].format(source, target)
            rows.append((source, target, *(mark.name.lower() for mark in marks), lag, meaning))
    return pd.DataFrame(
        rows, columns=["source", "target", "source_mark", "target_mark", "lag", "meaning"]
    )


def to_networkx(findings: Findings) -> "networkx.DiGraph":
    import networkx

    table, edges = findings.case.table, consensus_table(findings).round(6).to_dict("records")
    network = networkx.MultiDiGraph() if table.lags else networkx.DiGraph()
    network.add_nodes_from(table.present.names)
    at_once = {(edge["source"], edge["target"]) for edge in edges if not edge["lag"]}
    for facts in edges:
        source, target = facts.pop("source"), facts.pop("target")
        is_oriented = bool(facts["lag"]) or (target, source) not in at_once
        network.add_edge(source, target, oriented=is_oriented, **facts)
    return network


def to_graphml(findings: Findings) -> str:
    import networkx

    return "\n".join(networkx.generate_graphml(to_networkx(findings))) + "\n"


def to_dot(findings: Findings) -> str:
    table = findings.case.table
    ids = {
        name: '"{}"'.format(name.translate(DOT_ESCAPES).replace('"', '\\"'))
        for name in table.present.names
    }
    lines = [f"  {node} [label={node}];" for node in ids.values()]
    origins, names, states = table.origins, table.names, link_states(findings.posterior.consensus)
    for edge in findings.consensus.edges():
        (source, lag), target = origins[edge.source], names[edge.target]
        sure = findings.posterior.consensus.confidence[edge.source, edge.target]
        label = f"{sure:.2f}, lag {lag}" if lag else f"{sure:.2f}"
        look = f'label="{label}", penwidth={0.5 + 2 * sure:.2f}'
        look += f", lag={lag}" if lag else "" if edge.is_directed else ", dir=none"
        look += ", arrowhead=empty" * (states[edge.source, edge.target] == State.GUESS)
        if source:
            lines.append(f"  {ids[source]} -> {ids[target]} [{look}];")
    return "\n".join(["digraph consensus {", "  node [shape=box, style=rounded];", *lines, "}\n"])


def _dagitty_name(name: str) -> str:
    """dagitty escapes only quotes. It refuses two names, and would misread a last backslash."""
    name = re.sub(r'^(node|graph)$|\\(?="|$)', r"\g<0>_", re.sub(r"[\0-\x1f\x7f]", " ", name))
    return '"{}"'.format(name.replace('"', '\\"'))


def to_dagitty(findings: Findings) -> str:
    """In a series, each earlier value that has an edge is a node of its own."""
    graph, question = findings.consensus, findings.answers.question
    ids = list(map(_dagitty_name, graph.names))
    roles = {question.outcome: " [outcome]", question.exposure: " [exposure]"}
    lines = [
        ids[n] + roles.get(name, "") for n, name in enumerate(findings.case.table.present.names)
    ]
    lines += [
        f"{ids[e.source]} {'->' if e.is_directed else '--'} {ids[e.target]}" for e in graph.edges()
    ]
    kind = "dag" if all(edge.is_directed for edge in graph.edges()) else "pdag"
    return "\n".join([f"{kind} {{", *lines, "}\n"])
