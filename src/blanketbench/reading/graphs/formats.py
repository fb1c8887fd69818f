"""Tell a graph file's format from its content, and parse it."""

import html
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from blanketbench.core.drawn import Drawn, Stated, between_marks, stated
from blanketbench.core.errors import InputError
from blanketbench.reading.graphs import dagitty
from blanketbench.reading.graphs.tabular import parse_tabular
from blanketbench.reading.names import matching
from blanketbench.reading.options import Reading
from blanketbench.reading.sources import read_grid, read_if_text

_DOT = re.compile(
    r'^[ \t]*(strict\s+)?(di)?graph\b\s*("[^"]*"|\w*)\s*\{', re.IGNORECASE | re.MULTILINE
)
_BIF = re.compile(r"^[ \t]*variable\s+\S+\s*\{", re.MULTILINE)
_ARROW = re.compile(r"(<-{1,2}>|-{1,2}>|<-{1,2}|=>|[→←↔]|(?<= )(?:-{2,3}|o->|<-o|o-o)(?= ))")
_FAMILY = re.compile(r"\[([^\[\]|]+)(?:\|([^\[\]]+))?\]")
# What R prints round a model string, or round a whole network.
_AROUND_MODEL = re.compile(r'\A\s*\[1\] (?=["\[])|\A.*?\n *model:|\n *nodes: +\d.*', re.DOTALL)


def parse_file(path: Path, columns: list[str]) -> Drawn:
    text = read_if_text(path)
    lines = {n: line.strip() for n, line in enumerate(text.splitlines(), 1) if line.strip()}
    lines = {n: line for n, line in lines.items() if not line.startswith(("#", "//"))}
    if "<graphml" in text:
        return _graphml(text, columns)
    if _DOT.search(text):
        return _dot(text, columns)
    if dagitty.OPENING.search(text):
        return dagitty.parse_dagitty(text)
    if _BIF.search(text):
        return _bif(text)
    if "graph edges:" in text.lower():
        return _tetrad(lines)
    model = _AROUND_MODEL.sub("", text)
    if _FAMILY.search(model) and not _FAMILY.sub("", model).strip(" \r\n\t\"'"):
        return _model_string(re.sub(r"\s*[\r\n]\s*", "", model))
    if 2 * sum(bool(_ARROW.search(line)) for line in lines.values()) >= len(lines) > 0:
        return _arrows(lines, columns)
    return parse_tabular(read_grid(str(path), Reading()), columns)


def from_networkx(graph: Any, columns: list[str], undirected: Collection[tuple] = ()) -> Drawn:
    """Editors number their nodes, and keep the name in an attribute."""
    names = {}
    for node, facts in graph.nodes(data=True):
        options = [
            str(spelling)
            for spelling in (node, facts.get("name"), facts.get("label"))
            if spelling is not None
        ]
        names[node] = next((option for option in options if matching(option, columns)), options[-1])
    edges = []
    for number, (source, target, facts) in enumerate(graph.edges(data=True), 1):
        _refuse_lag(facts.get("lag"))
        kind = "->" if graph.is_directed() and (source, target) not in undirected else "--"
        edges.append(Stated(names[source], names[target], kind, f"edge {number}"))
    unmeasured = [names[node] for node, is_latent in graph.nodes(data="latent") if is_latent]
    return Drawn(edges, list(names.values()), unmeasured)


def _refuse_lag(lag: Any) -> None:
    if lag not in (None, 0, "0", ""):
        raise InputError("its edges have lags, which only --time's own results can hold")


def _graphml(text: str, columns: list[str]) -> Drawn:
    """Each edge may overrule the graph's `edgedefault`, which networkx refuses."""
    import networkx

    try:
        root, undirected = ElementTree.fromstring(text.strip()), set()
        for graph in root.iterfind(".//{*}graph"):
            usual = "true" if graph.get("edgedefault") == "directed" else "false"
            graph.set("edgedefault", "directed")
            for edge in graph.iterfind("{*}edge"):
                if edge.attrib.pop("directed", usual).lower() in ("false", "0"):
                    undirected.add((edge.get("source"), edge.get("target")))
        graph = networkx.parse_graphml(ElementTree.tostring(root))
    except Exception as error:  # it raises whatever its first stumble happens to be
        raise InputError(f"it is not valid GraphML: {error}") from None
    return from_networkx(graph, columns, undirected)


def _dot(text: str, columns: list[str]) -> Drawn:
    import pygraphviz

    try:
        graph = pygraphviz.AGraph().from_string(text)
    except (ValueError, LookupError):
        raise InputError("it is not valid DOT") from None
    names = {}
    for node in graph.nodes():
        spellings = (text for text in (str(node), node.attr.get("label")) if text and text != "\\N")
        options = [option for spelling in spellings for option in _dot_readings(spelling)] or [""]
        names[node] = next((option for option in options if matching(option, columns)), options[-1])
    edges = []
    for number, edge in enumerate(graph.edges(), 1):
        _refuse_lag(edge.attr.get("lag"))
        way = edge.attr.get("dir") or ("forward" if graph.directed else "none")
        marks = (
            _dot_mark(edge.attr.get("arrowtail"), way in ("back", "both")),
            _dot_mark(edge.attr.get("arrowhead"), way in ("forward", "both")),
        )
        edges.append(between_marks(names[edge[0]], marks, names[edge[1]], f"edge {number}"))
    return Drawn(edges, list(names.values()))


def _dot_readings(label: str) -> list[str]:
    """A break may part a name from a remark, or fall within a word, or stand for a space."""
    lines = [
        html.unescape(line.replace("\0", "\\"))
        for line in re.split(r"\\[nlr]", label.replace("\\\\", "\0"))
    ]
    return [label, lines[0], "".join(lines), " ".join(lines).strip()]


def _dot_mark(shape: str | None, is_drawn: bool) -> str:
    if not is_drawn or shape == "none":
        return "tail"
    return "circle" if shape and "dot" in shape else "arrow"


def _bif(text: str) -> Drawn:
    from blanketbench.reading.graphs.bif import parse_bif  # pgmpy takes seconds to import

    network = parse_bif(text, "it")
    families = zip(network.names, network.parents, strict=True)
    edges = [
        Stated(network.names[p], child, "->", child) for child, parents in families for p in parents
    ]
    return Drawn(edges, network.names)


def _tetrad(lines: dict[int, str]) -> Drawn:
    section, nodes, edges = "", list[str](), []
    for number, line in lines.items():
        if line.endswith(":"):
            section = line.lower()
        elif section == "graph nodes:":
            nodes += map(str.strip, line.split(";" if ";" in line else ","))
        elif section == "graph edges:":
            parts = _ARROW.split(re.sub(r"^\d+\.\s", "", line), maxsplit=1)
            if len(parts) < 3 or not all(map(str.strip, parts)):
                raise InputError(f"line {number}: {line!r} is not an edge")
            left, arrow, rest = map(str.strip, parts)
            # A name may hold spaces, and Tetrad may write more after it.
            known = [name for name in nodes if f"{rest} ".startswith(f"{name} ")]
            edges.append(
                stated(left, arrow, max(known, key=len, default=rest.split()[0]), f"line {number}")
            )
    latent = [name[1:-1] for name in nodes if name.startswith("(") and name.endswith(")")]
    return Drawn(edges, [name.strip("() ") for name in nodes if name], latent)


def _model_string(text: str) -> Drawn:
    if "directed graph]" in text:
        raise InputError("R prints no edges for a graph with undirected ones: save its arcs()")
    families = _FAMILY.findall(text)
    edges = [
        Stated(parent, child, "->", f"the parents of {child}")
        for child, parents in families
        for parent in filter(None, parents.split(":"))
    ]
    return Drawn(edges, [child for child, _ in families])


def _arrows(lines: dict[int, str], columns: list[str]) -> Drawn:
    """Lines of `A -> B`, which may go on to `-> C`. A title may stand above them."""
    nodes, edges = [], list[Stated]()
    for number, line in lines.items():
        parts = [part.strip(" \t;,") for part in _ARROW.split(line)]
        parts[::2] = [
            part if matching(part, columns) else part.strip("\"'`") for part in parts[::2]
        ]
        if "" in parts and len(parts) > 1:
            raise InputError(f"line {number}: an arrow lacks a name at one end")
        if len(parts) == 1 and (edges or matching(parts[0], columns)):
            nodes.append(parts[0])
        for left, arrow, right in zip(parts[:-1:2], parts[1::2], parts[2::2], strict=True):
            edges.append(stated(left, arrow, right, f"line {number}"))
    return Drawn(edges, nodes)
