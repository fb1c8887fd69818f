"""Everything that a comparison on a user's table found. The report and the exports draw on it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from blanketbench.checks.warning import TableWarning
from blanketbench.compare.advice import Advice
from blanketbench.compare.rankers import Rankings
from blanketbench.compare.runs import Runs
from blanketbench.core.case import AllRows, Case
from blanketbench.core.graph import Graph
from blanketbench.effects.question import Question
from blanketbench.effects.results import NamedEffect
from blanketbench.learners.entry import Entry
from blanketbench.posterior.diagnostics import fit_warnings
from blanketbench.posterior.posterior import Posterior
from blanketbench.reading.description import Description
from blanketbench.report.link_states import drawn_graph


class Answers(NamedTuple):
    question: Question = Question()
    notes: Sequence[str] = ()  # on how it was read
    posterior: Posterior | None = None  # given what naming an exposure says
    effects: pd.DataFrame | None = None
    scale: str = ""  # of the effects, in words
    named: NamedEffect | None = None
    check: pd.DataFrame | None = None
    omitted: Mapping[str, list[str]] = {}  # from the user's graph, with what each may drive
    pag: Graph | None = None
    withheld: Sequence[TableWarning] = ()  # the `columns` of each get no figure as causes
    blanket: pd.DataFrame | None = None  # of an outcome with no exposure, as are the next two
    ranking: pd.DataFrame | None = None
    associations: pd.DataFrame | None = None
    what_if: pd.DataFrame | None = None  # empty if it hangs on the `open_question`
    outcomes: pd.DataFrame | None = None  # the outcome's histogram, before and after
    open_question: str = ""

    @property
    def left_out(self) -> list[str]:
        """The columns that the user's graph lacks, and that may drive two of its nodes."""
        return [name for name, driven in self.omitted.items() if driven]


class Findings(NamedTuple):
    case: Case
    description: Description
    entries: list[Entry]
    runs: Mapping[str, Runs]
    advice: Advice
    rankings: Rankings
    answers: Answers
    config: dict[str, Any]  # as little as repeats the study
    all_rows: AllRows | None = None  # for further questions

    @property
    def settings(self) -> dict[str, Any]:
        return self.config["evaluate"]

    @property
    def posterior(self) -> Posterior:
        return self.answers.posterior or self.advice.posterior

    @property
    def consensus(self) -> Graph:
        return Graph.from_matrix(self.case.table.names, drawn_graph(self.posterior.consensus))

    @property
    def available_rows(self) -> int:
        return self.description.rows or self.case.table.rows

    @property
    def graphs_rows(self) -> int:
        return self.available_rows if self.posterior.state.pooled else self.case.table.rows

    @property
    def warnings(self) -> list[TableWarning]:
        of_effect = self.answers.named.warnings if self.answers.named else []
        return [*of_effect, *self.description.warnings, *fit_warnings(self.posterior)]

    @property
    def recommended(self) -> str:
        scores = self.advice.scores
        return scores.loc[scores["recommended"], "learner"].item()

    @property
    def voters(self) -> list[str]:
        """The learners that looked at the data, and gave a graph."""
        return [
            entry.name
            for entry in self.entries
            if not entry.is_control and self.runs[entry.name].ok
        ]

    def graph_of(self, learner: str) -> Graph:
        """A learner that failed has no edges; its status is in the scores."""
        runs, no_edges = self.runs[learner], self.posterior.consensus.graph & False
        return Graph.from_matrix(self.case.table.names, runs.graph if runs.ok else no_edges)
