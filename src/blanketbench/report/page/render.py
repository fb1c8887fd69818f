"""Fill the report's template."""

from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from blanketbench.measures.blankets import blankets
from blanketbench.report.exports import single_edges


def render(template: Path, **content: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(template.parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template.name).render(content)


def edge_rows(
    consensus: np.ndarray,
    confidence: np.ndarray,
    graphs: dict[str, np.ndarray],
    recommended: np.ndarray,
    names: list[str],
) -> list[dict[str, Any]]:
    """The consensus's edges, and those that only the recommended learner has; surest first."""
    extra = recommended & ~consensus & ~consensus.T
    rows = [
        {"source": names[a], "target": names[b], "directed": directed and consensus[a, b]}
        | {"confidence": confidence[a, b], "in_consensus": consensus[a, b]}
        | {"learners": [name for name, graph in graphs.items() if graph[a, b] or graph[b, a]]}
        for a, b, directed in single_edges(consensus | extra)
    ]
    return sorted(rows, key=lambda row: -row["confidence"])


def blanket_rows(graph: np.ndarray, names: list[str]) -> list[dict[str, Any]]:
    adjacent = graph | graph.T
    roles = {
        "parents": graph.T & ~graph,
        "children": graph & ~graph.T,
        "neighbours": graph & graph.T,
        "spouses": blankets(graph) & ~adjacent,
    }
    return [
        {"name": name}
        | {role: [names[n] for n in np.flatnonzero(of[node])] for role, of in roles.items()}
        for node, name in enumerate(names)
    ]
