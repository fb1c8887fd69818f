"""A graph laid out by Graphviz. The template turns it into SVG, and escapes the names."""

import unicodedata
from typing import NamedTuple

import numpy as np
import pygraphviz

from blanketbench.report.graphviz import bundled_fonts, new_graph, placed_copy

FONT_SIZE, LABEL_SIZE, LINE, POINTS_AN_INCH = 12, 10, 15, 72
MOST_ROUTED = 50_000  # boxes × wires, or about a second; with more, wires run straight
MARGIN, HEAD, LEAST_LABEL = 14, 8, 38  # the last is the width of "lacking"
STOPS = np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8])
NUDGES = np.array(
    [(0, 0), (0, -14), (0, 14), (30, 0), (-30, 0), (0, -30), (0, 30), (50, 0), (-50, 0)]
)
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
        if further or program != "dot":
            graph = placed_copy(graph)
            for edge in graph.edges() if program != "dot" else ():  # it drew them straight
                edge.attr["pos"] = ""
            for key, wire in further:
                graph.add_edge(wire.source, wire.target, key=key, id=key)
            splines = "true" if len(texts) * len(wires) <= MOST_ROUTED else "line"
            graph.graph_attr.update(splines=splines, esep="+3")
            graph.layout("nop2")
    boxes = [
        Box(text, *_point(graph.get_node(n).attr["pos"]), *sizes[n]) for n, text in enumerate(texts)
    ]
    edges = sorted(graph.edges(keys=True), key=lambda edge: int(graph.get_edge(*edge).attr["id"]))
    routes = _routes([graph.get_edge(*edge) for edge in edges], wires, boxes)
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))
    labels = [np.add(route.label_at, (side, 0)) for route in routes for side in (-20, 20)]
    corners = np.array([(left, -top), (right, -bottom), *labels])
    view = *corners.min(axis=0) - MARGIN, *np.ptp(corners, axis=0) + 2 * MARGIN
    return Drawing(view, boxes, routes)


# An empty cell, which takes up a label's room whatever fonts this machine has.
_ROOM = '<<table border="0"><tr><td width="{}" height="8"></td></tr></table>>'


def _point(text: str) -> Point:
    x, y = map(float, text.split(","))
    return round(x, 1), round(-y, 1)


def _routes(edges: list[pygraphviz.Edge], wires: list[Wire], boxes: list[Box]) -> list[Route]:
    """Each label takes its first place that covers no arrowhead, and if it can no box or label."""
    curves = [np.array(list(map(_point, edge.attr["pos"].split()))) for edge in edges]
    heads = np.array([[*curve[end], HEAD, HEAD] for curve in curves for end in (0, -1)])
    taken, routes = np.array([[b.x, b.y, b.width / 2, b.height / 2] for b in boxes]), []
    for edge, wire, curve in zip(edges, wires, curves, strict=True):
        places = (_along(curve)[None] + NUDGES[:, None]).reshape(-1, 2)
        if edge.attr.get("lp"):
            places = np.vstack([_point(edge.attr["lp"]), places])
        size = np.array([max(_width(wire.label, LABEL_SIZE), LEAST_LABEL) / 2, 0.7 * LABEL_SIZE])
        faults = 2 * _covers(places, size, heads) + _covers(places, size, taken)
        place = places[faults.argmin()].round()
        if wire.shapes:
            taken = np.vstack([taken, [*place, *size]])
        start, *rest = ("{:.0f},{:.0f}".format(*point) for point in curve)
        routes.append(Route(f"M{start}C{' '.join(rest)}", (place[0], place[1])))
    return routes


def _along(curve: np.ndarray) -> np.ndarray:
    """Points of a chain of Bézier curves, from the middle outward."""
    piece, t = np.divmod(STOPS * (len(curve) // 3), 1)
    weights = np.transpose([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.einsum("sk,skd->sd", weights, curve[3 * piece.astype(int)[:, None] + range(4)])


def _covers(places: np.ndarray, size: np.ndarray, obstacles: np.ndarray) -> np.ndarray:
    """An obstacle is its centre and its half sizes."""
    (left, top), (right, bottom) = places.min(axis=0), places.max(axis=0)
    x, y = obstacles[:, 0], obstacles[:, 1]
    width, height = obstacles[:, 2] + size[0], obstacles[:, 3] + size[1]
    near = (x + width > left) & (x - width < right) & (y + height > top) & (y - height < bottom)
    across, down = np.abs(places[:, :1] - x[near]), np.abs(places[:, 1:] - y[near])
    return ((across < width[near]) & (down < height[near])).any(axis=1)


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
