"""The pairs that the report can show, and how each graph joins them."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.drawn import Drawn
from blanketbench.core.graph import Graph, Mark
from blanketbench.models.constants import SURE
from blanketbench.posterior.posterior import Ground
from blanketbench.report.findings import Findings
from blanketbench.report.link_states import link_states

LEAST_SHOWN, MOST_LINKS = 0.05, 4000
LIKELY = 0.5
CONSENSUS, WITH_HIDDEN, TRUTH, USERS = "consensus", "with hidden causes", "the truth", "your graph"
SIGNS = {1: " (+)", -1: " (−)", 0: ""}


class Link(NamedTuple):
    source: int  # among the table's columns, so it may be an earlier value
    target: int
    origin: int  # the user's column that the source is a value of
    lag: int
    confidence: float
    forward: float  # the chance of source → target
    sign: int
    strength: float
    is_required: bool
    rests_on: Ground
    state: str  # a `State`, or empty if the consensus lacks the link

    def marks_in(self, graph: Graph) -> tuple[Mark, Mark]:
        """At the source and at the target."""
        return Mark(graph.marks[self.target, self.source]), Mark(
            graph.marks[self.source, self.target]
        )

    def is_in(self, graph: Graph) -> bool:
        return bool(graph.marks[self.source, self.target])

    @property
    def label(self) -> str:
        sure = "assumed" if self.is_required else f"{self.confidence:.0%}"
        return sure + SIGNS[self.sign] + (f", lag {self.lag}" if self.lag else "")

    @property
    def width(self) -> float:
        return round(0.8 + 3.4 * self.strength, 1)

    @property
    def sureness(self) -> str:
        return (
            "sure" if self.confidence >= SURE else "likely" if self.confidence >= LIKELY else "weak"
        )


def graphs_of(findings: Findings) -> dict[str, Graph]:
    """The one to lead with comes first."""
    answers, truth = findings.answers, findings.case.truth
    graphs = {WITH_HIDDEN: answers.pag, CONSENSUS: findings.consensus}
    if truth:  # it lacks any flags of experiments
        padding = len(findings.case.table.columns) - len(truth.names)
        graphs[TRUTH] = Graph(findings.case.table.names, np.pad(truth.marks, (0, padding)))
    if answers.question.dag:
        graphs[USERS] = _measured_part(answers.question.dag, findings.case.table.names)
    graphs |= {name: findings.graph_of(name) for name in findings.voters}
    return {name: graph for name, graph in graphs.items() if graph}


def links_of(findings: Findings, graphs: list[Graph]) -> list[Link]:
    """The first graph's and then the others, surest first, each in its likelier direction."""
    table, found = findings.case.table, findings.posterior.consensus
    required, origins, lead = findings.case.constraints[1], table.origins, graphs[0]
    places = {name: place for place, name in enumerate(table.present.names)}
    joined = np.any([found.confidence >= LEAST_SHOWN, *(graph.marks for graph in graphs)], axis=0)
    links, states = [], link_states(found)
    for first, last in np.argwhere(np.triu(joined, 1)).tolist():
        heads = lead.marks[first, last] == Mark.ARROW, lead.marks[last, first] == Mark.ARROW
        leans_back = found.direction[last, first] > found.direction[first, last]
        is_backward = origins[last].lag or (heads[1] if heads[0] != heads[1] else leans_back)
        edge = (last, first) if is_backward else (first, last)
        name, lag = origins[edge[0]]
        if name and edge[1] < len(places):
            link = Link(
                *edge,
                origin=places[name],
                lag=lag,
                confidence=round(float(found.confidence[edge]), 6),
                forward=round(float(found.direction[edge]), 6),
                sign=int(found.sign[edge]),
                strength=float(found.strength[edge]),
                is_required=bool(required[edge]),
                rests_on=Ground(found.rests_on[edge]),
                state=states[edge],
            )
            links.append(link)
    links.sort(key=lambda link: (not link.is_in(lead), -round(link.confidence, 2), -link.strength))
    return links[:MOST_LINKS]


def leading_links(findings: Findings) -> tuple[Graph, list[Link]]:
    lead = findings.answers.pag or findings.consensus
    return lead, [link for link in links_of(findings, [lead]) if link.is_in(lead)]


def _measured_part(drawn: Drawn, names: list[str]) -> Graph:
    matrix = np.zeros((len(names), len(names)), bool)
    for edge in drawn.edges:
        if not {edge.source, edge.target}.intersection(drawn.unmeasured):
            source, target = names.index(edge.source), names.index(edge.target)
            matrix[source, target] = True
            matrix[target, source] |= edge.kind != "->"
    return Graph.from_matrix(names, matrix)
