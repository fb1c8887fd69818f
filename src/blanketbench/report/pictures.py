"""The graph as a picture for a paper, in black and white."""

import re
from functools import cached_property

import pygraphviz

from blanketbench.core.graph import Mark
from blanketbench.report.exports import DOT_ESCAPES
from blanketbench.report.findings import Findings
from blanketbench.report.graphviz import FONT, bundled_fonts, new_graph, placed_copy
from blanketbench.report.labels import box_lines
from blanketbench.report.link_states import State
from blanketbench.report.links import Link, leading_links

HEADS = {Mark.TAIL: "none", Mark.ARROW: "normal", Mark.CIRCLE: "odot"}
STYLES = {"sure": "solid", "likely": "dashed", "weak": "dotted"}
DOTS_AN_INCH, MOST_DOTS, POINTS_AN_INCH = 150, 4000, 72
KEY = [
    "Labels: the edge's probability and sign. Dashed: under 90%. Thicker: stronger.",
    "Solid arrowhead: the direction is settled. Hollow: a guess. None: open.",
]
HIDDEN_KEY = "Circle: cannot tell. Two arrowheads: an unmeasured common cause."


def self_lags(links: list[Link], node: int) -> list[str]:
    """A series' edges to itself are a line in its box, since loops would crowd the picture."""
    lags = sorted(link.lag for link in links if link.origin == link.target == node)
    return [f"↻ lag {', '.join(map(str, lags))}"] if lags else []


class Picture:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings

    def render(self, kind: str) -> bytes:
        with bundled_fonts():
            graph = placed_copy(self._laid_out)
            longest = max(map(float, graph.graph_attr["bb"].split(","))) / POINTS_AN_INCH
            dots = min(DOTS_AN_INCH, MOST_DOTS / longest) if kind == "png" else POINTS_AN_INCH
            # The key's first line is a space, since Graphviz crashes on an empty one.
            key = [KEY[0], HIDDEN_KEY] if self.findings.answers.pag else KEY
            graph.graph_attr.update(label="\\n".join([" ", *key]), fontname=FONT, fontsize=8)
            graph.graph_attr.update(dpi=f"{dots:.0f}", pad=0.15, bb="", notranslate="false")
            content = graph.draw(format=kind, prog="nop2")
        # The same study gives the same bytes. A PDF's offsets need the date's length to stay.
        return re.sub(rb"/CreationDate \(D:[^)]*\)", lambda date: b" " * len(date[0]), content)

    @cached_property
    def _laid_out(self) -> pygraphviz.AGraph:
        lead, links = leading_links(self.findings)
        question, names = self.findings.answers.question, self.findings.case.table.present.names
        between = [link for link in links if link.origin != link.target]
        graph, program = new_graph(len(names), len(between))
        graph.node_attr.update(shape="box", style="rounded", fontname=FONT, fontsize=11, height=0.3)
        graph.edge_attr.update(fontname=FONT, fontsize=8, dir="both", arrowsize=0.7)
        for node, lines in enumerate(box_lines(names)):
            label = "\\n".join(
                line.translate(DOT_ESCAPES) for line in lines + self_lags(links, node)
            )
            outlines = 2 if names[node] in (question.outcome, question.exposure) else 1
            # The spaces keep a name such as <b> from being taken for markup.
            graph.add_node(node, label=f" {label} ", peripheries=outlines)
        for link in between:
            tail, head = (HEADS[mark] for mark in link.marks_in(lead))
            if link.state == State.GUESS and not self.findings.answers.pag:
                head = head.replace("normal", "empty")
            look = {"style": STYLES[link.sureness], "penwidth": 0.7 * link.width}
            graph.add_edge(
                link.origin,
                link.target,
                label=f" {link.label}",
                arrowtail=tail,
                arrowhead=head,
                **look,
            )
        graph.layout(program)
        return graph
