"""Fill the templates of the report, and of a notebook's view."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from blanketbench.compare.findings import Findings
from blanketbench.compare.rankers import RANKED_ROWS
from blanketbench.graph import Graph, arrows, blankets, skeleton
from blanketbench.learners.entry import Entry
from blanketbench.learners.spec import VIEW_WORDS
from blanketbench.learners.specs import METHODS
from blanketbench.measures.accuracy import accuracy
from blanketbench.measures.specs import MEASURES
from blanketbench.report.bif_export import fitted_dag
from blanketbench.report.page.detection import detection_curves
from blanketbench.report.page.drawing import Drawing, draw_graph
from blanketbench.report.page.verdict import verdict
from blanketbench.versions import installed_versions

TEMPLATES = Path(__file__).parent / "template"


def render_summary(findings: Findings) -> str:
    drawing = draw_graph(findings.consensus, findings.advice.consensus.confidence)
    return _template("summary.html").render(verdict=verdict(findings), consensus=drawing)


def render_report(findings: Findings) -> str:
    table, truth, advice = findings.case.table, findings.case.truth, findings.advice
    voters = [e.name for e in findings.entries if not e.is_control and findings.runs[e.name].ok]
    return _template("report.html").render(
        title=findings.description.title,
        notes=findings.description.notes + findings.settings["notes"],
        columns=findings.description.columns.to_dict("records"),
        data=table,
        study=findings.settings,
        knowledge=findings.case.knowledge,
        verdict=verdict(findings),
        consensus=draw_graph(findings.consensus, advice.consensus.confidence),
        consensus_accuracy=truth and accuracy(advice.consensus.graph, truth.matrix),
        edges=_edge_rows(findings, voters),
        learners=_learner_rows(findings),
        measures=MEASURES,
        detection=detection_curves(advice.records[advice.records["learner"].isin(voters)]),
        blankets=_blanket_rows(findings.consensus),
        rankers=findings.rankings.comparison.to_dict("records"),
        ranked_rows=RANKED_ROWS,
        interactions=_interactions(findings.rankings.interactions, table.names),
        unfitted=(advice.consensus.dag ^ fitted_dag(findings)).sum(),
        versions=installed_versions(),
        config=findings.config,
        checksum=hashlib.sha256(np.array([c.values for c in table.columns]).data).hexdigest(),
    )


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)


def _learner_rows(findings: Findings) -> list[dict[str, Any]]:
    entries = {entry.name: entry for entry in findings.entries}
    best_first = findings.advice.scores.sort_values(
        ["recommended", "expected_f1"], ascending=False, kind="stable"
    )
    rows = best_first.astype({"edges": float}).to_dict("records")
    for row in rows:
        entry = entries[row["learner"]]
        row |= {"seconds": findings.runs[entry.name].seconds, **_description(entry)}
        row |= {"honours_knowledge": entry.honours_knowledge}
        row |= {"is_control": entry.is_control, "has_ranker": "ranker" in entry.options}
    return rows


def _description(entry: Entry) -> dict[str, str]:
    for method in METHODS.values():
        if entry.function == f"blanketbench.learners.{method.function}":
            return {"words": method.words, "view": method.gets}
    return {"words": "your own learner", "view": VIEW_WORDS[entry.view]}


def _edge_rows(findings: Findings, voters: list[str]) -> list[dict[str, Any]]:
    """The consensus's edges, and those that only some learner has; surest first."""
    names, consensus = findings.case.table.names, findings.advice.consensus
    required = findings.case.knowledge.matrices(names)[1]
    linked = {name: skeleton(findings.runs[name].graph) for name in voters}
    others = np.any(list(linked.values()), axis=0) & ~skeleton(consensus.graph)
    rows = [
        {
            "source": names[edge.source],
            "target": names[edge.target],
            "directed": edge.is_directed,
            "confidence": consensus.confidence[edge.source, edge.target],
            "in_consensus": consensus.graph[edge.source, edge.target],
            "required": required[edge.source, edge.target],
            "learners": [name for name in voters if linked[name][edge.source, edge.target]],
        }
        for edge in Graph.from_matrix(names, consensus.graph | others).edges()
    ]
    return sorted(rows, key=lambda row: -row["confidence"])


def _blanket_rows(graph: Graph) -> list[dict[str, Any]]:
    matrix, names = graph.matrix, graph.names
    roles = {
        "parents": arrows(matrix).T,
        "children": arrows(matrix),
        "neighbours": matrix & matrix.T,
        "spouses": blankets(matrix) & ~skeleton(matrix),
    }
    return [
        {"name": name}
        | {role: [names[n] for n in np.flatnonzero(of[node])] for role, of in roles.items()}
        for node, name in enumerate(names)
    ]


def _interactions(edges: pd.DataFrame, names: list[str]) -> Drawing:
    sources, targets = ([names.index(name) for name in edges[end]] for end in ("source", "target"))
    impacts = np.zeros((len(names), len(names)))
    impacts[sources, targets] = edges["impact"]
    return draw_graph(Graph.from_matrix(names, impacts > 0), np.maximum(impacts, impacts.T))
