"""Links as sentences, and the questions of order that would direct the most of them."""

from collections.abc import Iterator

import numpy as np

from blanketbench.checks.warning import flag
from blanketbench.core.equivalence import apply_meek_rules
from blanketbench.core.graph import Graph, Mark, arrows
from blanketbench.core.table import Column, Scale
from blanketbench.core.words import counted
from blanketbench.posterior.posterior import Ground
from blanketbench.report.exports import MEANINGS
from blanketbench.report.findings import Findings
from blanketbench.report.labels import short_names
from blanketbench.report.link_states import State
from blanketbench.report.links import Link

GROUNDS = {
    Ground.NOTHING: "nothing",
    Ground.KNOWLEDGE: "your knowledge",
    Ground.COLLIDER: "a collider (v-structure)",
    Ground.SHAPE: "non-linear or non-Gaussian relations",
    Ground.EXPERIMENT: "an experiment",
}
MOST_QUESTIONS, MOST_TRIED, MOST_FOLLOWED = 2, 20, 200  # the last is of columns


def sides(column: Column, name: str) -> list[str]:
    """Its low side and its high one. Two categories have no order, so they are named."""
    if column.scale == Scale.BINARY:
        return [f"{name} = {column.label(level)}" for level in column.levels[[0, -1]]]
    return [f"lower {name}", f"higher {name}"]


def _trend(sign: int, source: list[str], target: list[str]) -> str:
    return f"{source[1]} goes with {target[sign > 0]}" if sign else "related, but not monotonically"


def link_line(findings: Findings, link: Link, lead: Graph) -> str:
    columns, names = findings.case.table.columns, short_names(lead.names)
    source, target = names[link.origin], names[link.target]
    how = _trend(
        link.sign, *(sides(columns[end], names[end]) for end in (link.origin, link.target))
    )
    when = f", {counted(link.lag, 'step')} later" if link.lag else ""
    sure = "you required it" if link.is_required else f"probability {link.confidence:.0%}"
    if findings.answers.pag:
        meaning = MEANINGS[link.marks_in(lead)].format(source, target)
        return f"{source} and {target}{when}: {how} ({sure}); {meaning}."
    if link.state == State.OPEN:
        return f"{source} — {target}: {how} ({sure}; direction open)."
    if link.state == State.GUESS:
        return f"{source} ⇾ {target}: {how} ({sure}; the direction is a guess)."
    ground = "" if link.lag or link.is_required else f"; settled by {GROUNDS[link.rests_on]}"
    return f"{source} → {target}{when}: {how} ({sure}{ground})."


def is_unsettled(link: Link, lead: Graph) -> bool:
    return link.state != State.SETTLED or Mark.ARROW not in link.marks_in(lead)


def order_questions(findings: Findings, links: list[Link]) -> Iterator[str]:
    """Of the unsettled `links`, those whose direction settles the most others, whichever it is."""
    graph, names = findings.consensus.matrix.copy(), findings.case.table.names
    # In a table that misfits, one arrow says nothing of the next.
    spreads = findings.posterior.doubt.trust == 1 and len(graph) <= MOST_FOLLOWED
    asked = findings.answers.question.outcome, findings.answers.question.exposure

    def settled(parent: int, child: int) -> np.ndarray:
        told = graph.copy()
        told[parent, child], told[child, parent] = True, False
        return arrows(apply_meek_rules(told) if spreads else told) & ~arrows(graph)

    def is_asked(link: Link) -> bool:
        return names[link.source] in asked or names[link.target] in asked

    def merit(link: Link) -> tuple[bool, int]:
        return is_asked(link), settled(*link[:2]).sum() + settled(
            *link[1::-1]
        ).sum() if spreads else 0

    tried = sorted(links, key=is_asked, reverse=True)[:MOST_TRIED]
    ranked, covered = sorted(tried, key=merit, reverse=True), np.zeros_like(graph)
    for _ in range(MOST_QUESTIONS):
        if link := next((link for link in ranked if not covered[link[:2]]), None):
            first, later = names[link.source], names[link.target]
            yield (
                f"Did {first} come before {later}? If so, add {flag('forbid', later, first)}; if "
                f"after, {flag('forbid', first, later)}."
            )
            covered |= settled(*link[:2]) | settled(*link[1::-1])
            covered[link[:2]] = True
            covered |= covered.T
