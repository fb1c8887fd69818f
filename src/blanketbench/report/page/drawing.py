"""The geometry of a drawn graph. The template turns it into SVG, and escapes the names."""

import textwrap
import unicodedata
from typing import Any

import numpy as np

from blanketbench.report.exports import single_edges
from blanketbench.report.page.layout import place_boxes

MOST_EDGES, MOST_LABELLED = 150, 45
LETTER, LINE, MARGIN = 7.4, 15, 12
BENDS = (0, 0.15, -0.15, 0.3, -0.3, 0.45, -0.45)  # sideways, as a share of the edge's length


def draw_graph(graph: np.ndarray, names: list[str], weights: np.ndarray) -> dict[str, Any]:
    """`weights[source, target]` lie between 0 and 1. The lightest edges of a large graph go."""
    every = sorted(single_edges(graph), key=lambda edge: -weights[edge[:2]])
    edges = every[:MOST_EDGES]
    texts = [textwrap.wrap(name, 18, max_lines=3, placeholder="…") for name in names]
    sizes = np.array([(max(map(_width, t)) + 16, LINE * len(t) + 9) for t in texts])
    places = place_boxes([edge[:2] for edge in edges], sizes)
    curves = [_route(source, target, places, sizes) for source, target, _ in edges]
    corners = [at + side * sizes[node] / 2 for node, at in places.items() for side in (-1, 1)]
    extent = np.vstack([np.zeros(2), *corners, *curves])
    return {
        "corner": extent.min(axis=0) - MARGIN,
        "size": np.ptp(extent, axis=0) + 2 * MARGIN,
        "nodes": [
            {"id": node, "name": names[node], "lines": texts[node], "at": at, "size": sizes[node]}
            for node, at in places.items()
        ],
        "edges": [
            {"ends": (a, b), "source": names[a], "target": names[b], "directed": directed}
            | {"weight": weights[a, b], "middle": curve[len(curve) // 2]}
            | {"points": " ".join(f"{x:.1f},{y:.1f}" for x, y in [*curve[:-1:4], curve[-1]])}
            for (a, b, directed), curve in zip(edges, curves, strict=True)
        ],
        "labelled": len(edges) <= MOST_LABELLED,
        "left_out": len(every) - len(edges),
        "alone": [names[n] for n in np.flatnonzero(~(graph | graph.T).any(axis=0))],
    }


def _width(text: str) -> float:
    return LETTER * sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _route(
    source: int, target: int, places: dict[int, np.ndarray], sizes: np.ndarray
) -> np.ndarray:
    """Points from box to box, along the straightest curve that passes behind the fewest others."""
    start, end, nodes = places[source], places[target], np.array(list(places))
    along = np.linspace(0, 1, 121)[:, None]
    sideways = 2 * along * (1 - along) * (end - start)[::-1] * [1, -1]
    curves = np.array([start + along * (end - start) + bend * sideways for bend in BENDS])
    gaps = np.abs(curves[:, :, None] - np.array(list(places.values())))
    inside = (gaps < sizes[nodes] / 2 + 3).all(axis=3)  # [bend, point, box]
    own = np.isin(nodes, [source, target])
    best = inside[:, :, ~own].any(axis=1).sum(axis=1).argmin()
    return curves[best, ~inside[best][:, own].any(axis=1)]
