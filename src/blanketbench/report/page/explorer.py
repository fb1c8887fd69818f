"""The page's graph: one layout for every graph, and what its script needs to know of each link."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from blanketbench.core.graph import Graph, reachable, skeleton
from blanketbench.measures.accuracy import truth_scores
from blanketbench.report.findings import Findings
from blanketbench.report.labels import box_lines, short_names
from blanketbench.report.link_words import GROUNDS, sides
from blanketbench.report.links import CONSENSUS, TRUTH, Link, graphs_of, leading_links, links_of
from blanketbench.report.page.drawing import Drawing, Wire, lay_out
from blanketbench.report.pictures import self_lags
from blanketbench.report.sharing.states import cross_table, shown_states

PLOTTED_BINS, PLOTTED_LEVELS = 5, 7


class Stroke(NamedTuple):
    """How the template draws one wire."""

    number: int  # of its link
    label: str
    title: str
    width: float
    sureness: str
    sign: int
    ends: str  # the marks at its source and target, or nothing if it is hidden at first
    state: str = ""


class Figure(NamedTuple):
    names: list[str]
    drawing: Drawing
    strokes: list[Stroke]
    tags: Mapping[str, str] = {}  # a box's last line, by its name


class Explorer(NamedTuple):
    figure: Figure
    links: list[Link]
    graphs: dict[str, Graph]
    facts: dict[str, Any]  # for the script


def explorer_of(findings: Findings) -> Explorer:
    graphs, table = graphs_of(findings), findings.case.learners_table
    links = links_of(findings, list(graphs.values()))
    ends = dict.fromkeys(end for link in links for end in (link.source, link.target))
    axes = {end: shown_states(table.columns[end], PLOTTED_BINS, PLOTTED_LEVELS) for end in ends}
    present = findings.case.table.present
    short = short_names(present.names)
    facts = {
        "names": present.names,
        "short": short,
        "links": [
            link._asdict()
            | {
                "counts": cross_table(axes[link.source], axes[link.target]),
                "rests_on": GROUNDS[link.rests_on],
            }
            for link in links
        ],
        "sides": [sides(column, name) for column, name in zip(present.columns, short, strict=True)],
        "distances": _distances(findings, graphs),
        "axes": {end: axis.labels for end, axis in axes.items()},
        "graphs": {
            name: [ends_in(graph, link) for link in links] for name, graph in graphs.items()
        },
        "learners": findings.voters,
    }
    return Explorer(
        _figure(findings, next(iter(graphs.values())), links, graphs.get(TRUTH)),
        links,
        graphs,
        facts,
    )


def _distances(findings: Findings, graphs: dict[str, Graph]) -> dict[str, int]:
    """Each graph's SHD from the truth, as in the scores."""
    own = {name: graphs[name].matrix for name in findings.voters}
    own[CONSENSUS] = findings.posterior.consensus.graph
    scores = {name: truth_scores(graph, findings.case) for name, graph in own.items()}
    return {name: int(found["shd"]) for name, found in scores.items() if found}


def shown_interactions(findings: Findings) -> pd.DataFrame:
    """Only where the consensus finds dependence, since a ranker finds some in any noise."""
    edges, names = findings.rankings.interactions, pd.Index(findings.case.table.names)
    if edges.empty:  # as in a wide table, whose paths are slow to follow
        return edges
    joined = reachable(skeleton(findings.posterior.consensus.graph)) & findings.advice.beats_empty
    return edges[joined[names.get_indexer(edges["source"]), names.get_indexer(edges["target"])]]


def leading_figure(findings: Findings) -> Figure:
    return _figure(findings, *leading_links(findings))


def interaction_figure(edges: pd.DataFrame, names: list[str]) -> Figure:
    """Two columns that help each other get an arrow each way."""
    used = [name for name in names if name in {*edges["source"], *edges["target"]}]
    wires, strokes = [], []
    for number, edge in enumerate(edges.itertuples()):
        label = f"{edge.impact:.2f}"
        wires.append(Wire(used.index(edge.source), used.index(edge.target), label))
        title, width = (
            f"{edge.source} → {edge.target}: {label}",
            round(0.8 + 3 * min(edge.impact, 1), 1),
        )
        strokes.append(Stroke(number, label, title, width, "sure", 0, "tail arrow"))
    return Figure(
        used, lay_out(box_lines(used), wires) if used else Drawing((0, 0, 0, 0), [], []), strokes
    )


def ends_in(graph: Graph, link: Link) -> str:
    return " ".join(mark.name.lower() for mark in link.marks_in(graph)) if link.is_in(graph) else ""


def _figure(
    findings: Findings, lead: Graph, links: list[Link], truth: Graph | None = None
) -> Figure:
    """The layout leaves room for the truth's links too, since they will be compared."""
    names, leading = findings.case.table.present.names, [link for link in links if link.is_in(lead)]
    tags, texts, wires, strokes = _tags(findings), box_lines(names), [], []
    for node, name in enumerate(names):
        texts[node] += self_lags(leading, node) + ([tags[name]] if name in tags else [])
    for number, link in enumerate(links):
        if link.origin != link.target:
            shapes = link.is_in(lead) or bool(truth and link.is_in(truth))
            wires.append(Wire(link.origin, link.target, link.label, shapes))
            title = f"{names[link.origin]} and {names[link.target]}: {link.label}"
            look = link.width, link.sureness, link.sign, ends_in(lead, link)
            state = "" if findings.answers.pag else link.state
            strokes.append(Stroke(number, link.label, title, *look, state))
    return Figure(names, lay_out(texts, wires), strokes, tags)


def _tags(findings: Findings) -> dict[str, str]:
    known, question = findings.case.knowledge, findings.answers.question
    tags = {name: f"tier {n}" for n, tier in enumerate(known.tiers, 1) for name in tier}
    tags |= dict.fromkeys(known.first, "first") | dict.fromkeys(known.last, "last")
    tags |= dict.fromkeys(known.inputs, "input")
    asked = {question.outcome: "outcome", question.exposure: "exposure"}
    return tags | {name: role for name, role in asked.items() if name}
