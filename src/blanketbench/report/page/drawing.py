"""A graph laid out by Graphviz. The template turns it into SVG, and escapes the names."""

import textwrap
import unicodedata
from typing import NamedTuple

import numpy as np
import pygraphviz

from blanketbench.graph import Edge, Graph

MOST_EDGES, MOST_LABELLED = 150, 45
LETTER, LINE, POINTS_IN_AN_INCH = 7.4, 15, 72
LINE_LETTERS, MOST_LINES = 18, 4


class Box(NamedTuple):
    node: int
    name: str
    lines: list[str]
    x: float
    y: float
    width: float
    height: float


class Link(NamedTuple):
    edge: Edge
    weight: float
    path: str  # in SVG's notation
    label_at: tuple[float, float] | None


class Drawing(NamedTuple):
    names: list[str]
    width: float
    height: float
    boxes: list[Box]
    links: list[Link]
    left_out: int
    alone: list[str]


def draw_graph(graph: Graph, weights: np.ndarray) -> Drawing:
    """`weights[source, target]` lie between 0 and 1. The lightest edges of a large graph go."""
    every = sorted(graph.edges(), key=lambda edge: -weights[edge.source, edge.target])
    edges = every[:MOST_EDGES]
    nodes = sorted({end for edge in edges for end in (edge.source, edge.target)})
    texts = {node: _lines(graph.names[node]) for node in nodes}
    sizes = {n: (max(map(_width, text)) + 16, LINE * len(text) + 9) for n, text in texts.items()}
    alone = [name for name, marks in zip(graph.names, graph.marks, strict=True) if not marks.any()]
    if not edges:
        return Drawing(graph.names, 0, 0, [], [], 0, alone)

    # Graphviz sees numbers and sizes only, so no name can be taken for its syntax.
    layout = pygraphviz.AGraph(directed=True, nodesep=0.25, ranksep=0.3, pack=12, nslimit=5)
    for node, size in sizes.items():
        width, height = (points / POINTS_IN_AN_INCH for points in size)
        layout.add_node(node, label="", shape="box", fixedsize=True, width=width, height=height)
    is_labelled = len(edges) <= MOST_LABELLED
    for edge in edges:
        room = {"label": _LABEL_ROOM} if is_labelled else {"minlen": 2}
        layout.add_edge(edge.source, edge.target, dir="none", **room)
    layout.layout("dot")
    width, height = map(float, layout.graph_attr["bb"].split(",")[2:])

    def point(text: str) -> tuple[float, float]:
        x, y = map(float, text.split(","))
        return x, round(height - y, 1)

    boxes = [
        Box(node, graph.names[node], texts[node], *point(layout.get_node(node).attr["pos"]), *size)
        for node, size in sizes.items()
    ]
    links = []
    for edge in edges:
        placed = layout.get_edge(edge.source, edge.target).attr
        start, *curve = ("{},{}".format(*point(text)) for text in placed["pos"].split())
        label_at = point(placed["lp"]) if is_labelled else None
        weight = weights[edge.source, edge.target]
        links.append(Link(edge, weight, f"M{start}C{' '.join(curve)}", label_at))
    return Drawing(graph.names, width, height, boxes, links, len(every) - len(edges), alone)


# An empty cell, which takes up a label's room whatever fonts this machine has.
_LABEL_ROOM = '<<table border="0"><tr><td width="32" height="8"></td></tr></table>>'


def _lines(name: str) -> list[str]:
    """A long name loses its middle, since survey questions tend to differ at the end."""
    lines = textwrap.wrap(name, LINE_LETTERS) or [name]
    if len(lines) <= MOST_LINES:
        return lines
    return [lines[0], lines[1] + "…", *lines[-2:]]


def _width(text: str) -> float:
    return LETTER * sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
