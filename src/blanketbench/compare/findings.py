"""Everything that a comparison on a user's table found. The report and the exports draw on it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from blanketbench.answers.answers import Answers
from blanketbench.case import Case
from blanketbench.checks.warning import TableWarning
from blanketbench.compare.advice import Advice
from blanketbench.compare.rankers import Rankings
from blanketbench.compare.runs import Runs
from blanketbench.graph import Graph
from blanketbench.learners.entry import Entry


class Description(NamedTuple):
    """How the table was read."""

    title: str
    notes: list[str]
    columns: pd.DataFrame
    warnings: list[TableWarning]


class Findings(NamedTuple):
    case: Case
    description: Description
    entries: list[Entry]
    runs: Mapping[str, Runs]
    advice: Advice
    rankings: Rankings
    answers: Answers
    config: dict[str, Any]  # as little as repeats the study

    @property
    def settings(self) -> dict[str, Any]:
        return self.config["evaluate"]

    @property
    def consensus(self) -> Graph:
        return Graph.from_matrix(self.case.table.names, self.advice.consensus.graph)

    @property
    def recommended(self) -> str:
        scores = self.advice.scores
        return scores.loc[scores["recommended"], "learner"].item()

    @property
    def voters(self) -> list[str]:
        """The learners that looked at the data, and gave a graph."""
        return [own.name for own in self.entries if not own.is_control and self.runs[own.name].ok]

    def graph_of(self, learner: str) -> Graph:
        """A learner that failed has no edges; its status is in the scores."""
        runs, no_edges = self.runs[learner], self.advice.consensus.graph & False
        return Graph.from_matrix(self.case.table.names, runs.graph if runs.ok else no_edges)
