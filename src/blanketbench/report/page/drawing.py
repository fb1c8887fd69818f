"""A graph laid out by Graphviz. The template turns it into SVG, and escapes the names."""

import unicodedata
from typing import NamedTuple

import numpy as np
import pygraphviz

from blanketbench.report.graphviz import bundled_fonts, new_graph, placed_copy

FONT_SIZE, LABEL_SIZE, LINE, POINTS_AN_INCH = 12, 10, 15, 72
MOST_ROUTED = 1500  # boxes × further wires; with more, those run straight
MARGIN = 14
Point = tuple[float, float]


class Wire(NamedTuple):
    source: int
    target: int
    label: str
    shapes: bool = True  # the others are routed once the boxes stand


class Box(NamedTuple):
    lines: list[str]
    x: float
    y: float
    width: float
    height: float


class Route(NamedTuple):
    path: str  # in SVG's notation
    label_at: Point


class Drawing(NamedTuple):
    view: tuple[float, float, float, float]  # left, top, width and height
    boxes: list[Box]
    routes: list[Route]  # one for each wire


def lay_out(texts: list[list[str]], wires: list[Wire]) -> Drawing:
    """Graphviz sees numbers and sizes only, so no name can be taken for its syntax."""
    sizes = [
        (max(_width(line, FONT_SIZE) for line in text) + 16, LINE * len(text) + 9) for text in texts
    ]
    graph, program = new_graph(len(texts), sum(wire.shapes for wire in wires))
    graph.node_attr.update(label="", shape="box", fixedsize=True)
    graph.edge_attr["dir"] = "none"
    for node, (width, height) in enumerate(sizes):
        graph.add_node(node, width=width / POINTS_AN_INCH, height=height / POINTS_AN_INCH)
    for key, wire in enumerate(wires):
        if wire.shapes:
            room = (
                {"label": _ROOM.format(_width(wire.label, LABEL_SIZE) + 6)}
                if program == "dot"
                else {}
            )
            graph.add_edge(wire.source, wire.target, key=key, id=key, **room)
    with bundled_fonts():
        graph.layout(program)
        further = [(key, wire) for key, wire in enumerate(wires) if not wire.shapes]
        if further:
            graph = placed_copy(graph)
            for key, wire in further:
                graph.add_edge(wire.source, wire.target, key=key, id=key)
            splines = "true" if len(texts) * len(further) <= MOST_ROUTED else "line"
            graph.graph_attr.update(splines=splines, esep="+3")
            graph.layout("nop2")
    boxes = [
        Box(text, *_point(graph.get_node(n).attr["pos"]), *sizes[n]) for n, text in enumerate(texts)
    ]
    edges = sorted(graph.edges(keys=True), key=lambda edge: int(graph.get_edge(*edge).attr["id"]))
    routes = [_route(graph.get_edge(*edge)) for edge in edges]
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))
    view = left - MARGIN, -top - MARGIN, right - left + 2 * MARGIN, top - bottom + 2 * MARGIN
    return Drawing(view, boxes, routes)


# An empty cell, which takes up a label's room whatever fonts this machine has.
_ROOM = '<<table border="0"><tr><td width="{}" height="8"></td></tr></table>>'


def _point(text: str) -> Point:
    x, y = map(float, text.split(","))
    return round(x, 1), round(-y, 1)


def _route(edge: pygraphviz.Edge) -> Route:
    points = list(map(_point, edge.attr["pos"].split()))
    start, *curve = ("{},{}".format(*point) for point in points)
    first = (len(points) - 1) // 6 * 3
    middle = np.array([1, 3, 3, 1]) @ np.array(points[first : first + 4]) / 8
    label_at = (
        _point(edge.attr["lp"]) if edge.attr.get("lp") else (round(middle[0]), round(middle[1]))
    )
    return Route(f"M{start}C{' '.join(curve)}", label_at)


def _width(text: str, size: int) -> int:
    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "MWm@%…":
            return 1.0
        return (
            0.38
            if letter in " ijlfrt.,:;'|()"
            else 0.8
            if letter.isupper() or letter == "w"
            else 0.63
        )

    return round(size * sum(map(ems, text)))
