"""What the page's layout and the exported pictures share of Graphviz."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

import pygraphviz
from platformdirs import user_cache_dir

MOST_LAYERED = 150  # nodes or edges; past that, layers take long and are too wide to read
MOST_DOWNWARD = 14  # nodes; more flow from left to right, or they would outgrow a page's width
FONT = "DejaVu Sans"
SYSTEM_FONTS = ("/usr/share/fonts", "/System/Library/Fonts")


def new_graph(nodes: int, edges: int) -> tuple[pygraphviz.AGraph, str]:
    """An empty graph, and the program that suits so many edges."""
    graph = pygraphviz.AGraph(directed=True, strict=False)
    # No `pack` for dot, which then loses the edges' labels.
    if max(nodes, edges) <= MOST_LAYERED:
        graph.graph_attr.update(nodesep=0.25, ranksep=0.3, nslimit=5, mclimit=0.5)
        if nodes > MOST_DOWNWARD:
            graph.graph_attr.update(rankdir="LR", nodesep=0.18, ranksep=0.35)
        return graph, "dot"
    graph.graph_attr.update(mode="sgd", start=1, overlap="vpsc", sep="+22", pack=14)
    graph.edge_attr["len"] = 1.7
    return graph, "neato"


def placed_copy(graph: pygraphviz.AGraph) -> pygraphviz.AGraph:
    """For `nop2`, which keeps what has a place. Graphviz can crash if it lays a graph out twice."""
    copy = pygraphviz.AGraph().from_string(graph.string())
    copy.graph_attr.update(pack="false", overlap="true", notranslate="true", rankdir="TB")
    return copy


@contextmanager
def bundled_fonts() -> Iterator[None]:
    """Graphviz's wheel would use the system's fonts, which may be absent; matplotlib's never are.

    It also complains of any newer font settings that the system has, so it is kept quiet.
    """
    spec, before = find_spec("matplotlib"), os.environ.get("FONTCONFIG_FILE")
    assert spec and spec.origin
    folders = [Path(spec.origin).parent / "mpl-data/fonts/ttf", *SYSTEM_FONTS]
    with TemporaryDirectory() as scratch, Path(os.devnull).open("w") as nowhere:
        settings = [f"<dir>{escape(str(folder))}</dir>" for folder in folders]
        caches = Path(user_cache_dir("blanketbench"), "fonts"), scratch
        settings += [f"<cachedir>{escape(str(folder))}</cachedir>" for folder in caches]
        path = Path(scratch, "fonts.conf")
        path.write_text(f"<fontconfig>{''.join(settings)}</fontconfig>", encoding="utf-8")
        os.environ["FONTCONFIG_FILE"], errors = str(path), os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(errors, 2)
            os.close(errors)
            del os.environ["FONTCONFIG_FILE"]
            os.environ.update({"FONTCONFIG_FILE": before} if before else {})
