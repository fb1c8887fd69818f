"""The comparison's outcome in plain words, for the report, a notebook and the terminal."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from blanketbench.compare.findings import Findings
from blanketbench.graph import skeleton

SURE = 0.9
NOTHING_FOUND = [
    "On this table, nothing beats the empty graph.",
    "No learner predicts held-out rows clearly better than a graph with no edges. The columns may "
    "be independent, or the rows too few to tell. Do not act on any edge here.",
]


def verdict(findings: Findings) -> list[str]:
    """The headline comes first."""
    scores = findings.advice.scores
    if findings.advice.beats_empty:
        lines = [*_on_learners(findings), _on_consensus(findings)]
    else:
        lines = list(NOTHING_FOUND)
    if len(findings.rankings.comparison):
        lines.append(_on_rankers(findings.rankings.comparison))
    for row in scores[scores["status"] != "ok"].itertuples():
        lines.append(f"{row.learner} gave no result ({row.status}): {row.detail}")
    return lines


def _on_learners(findings: Findings) -> list[str]:
    scores, best = findings.advice.scores, findings.recommended
    lines = [f"Use {best}."]
    if tied := scores.loc[scores["tied"], "learner"].tolist():
        lines.append(f"These cannot be told apart on this table: {listed([best, *tied])}.")
    elif (scores["status"] == "ok").sum() > 2:
        lines.append("Its graph matches the plausible ones better than any other learner's.")
    return lines


def _on_consensus(findings: Findings) -> str:
    consensus = findings.advice.consensus
    edges = np.triu(skeleton(consensus.graph))
    required = skeleton(findings.case.knowledge.matrices(findings.case.table.names)[1])
    sure = (edges & ~required & (consensus.confidence >= SURE)).sum()
    ending = f", and {required.sum() // 2} that you required." if required.any() else "."
    return (
        "The consensus graph, usually at least as good as any one learner's, has "
        f"{counted(edges.sum(), 'edge')}; {sure} with a confidence of {SURE:.0%} or more{ending}"
    )


def _on_rankers(rankers: pd.DataFrame) -> str:
    best, *level = rankers.loc[rankers["tied"], "ranker"]
    also = f", level with {listed(level)}" if level else ""
    return f"The best ranker of relevant variables is {best}{also}."


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
