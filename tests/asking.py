"""The posterior and the answers of `evaluate`, in this process and without its learners."""

from typing import NamedTuple

from blanketbench.analysis.answer import answer
from blanketbench.analysis.prepare import prepare_case
from blanketbench.analysis.question import read_question
from blanketbench.core.seeds import derive_rng
from blanketbench.effects.question import Question
from blanketbench.posterior.fit import fit_posterior
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.tables import read_table
from blanketbench.report.exports import pair_rows


class Asked(NamedTuple):
    case: object
    warnings: dict
    consensus: object
    answers: object

    @property
    def edges(self):
        """(source, target, lag)"""
        rows = pair_rows(self.case.table, self.consensus.graph)
        return set(rows.itertuples(index=False, name=None))


def prepared(frame, knowledge=None, outcome=None, **keys):
    read = read_table(frame, Reading(), Keys(**keys))
    return prepare_case(read, {"knowledge": knowledge or {}, "rows": 5000, "outcome": outcome}, 0)


def ask(frame, knowledge=None, **asked):
    keys = {key: asked.pop(key) for key in Keys._fields if key in asked}
    case, description, rows = prepared(frame, knowledge, asked.get("outcome"), **keys)
    question = read_question(Question(**asked), case, description, rows)
    posterior = fit_posterior(case, derive_rng(0, "consensus"))
    warnings = {warning.kind: warning for warning in description.warnings}
    return Asked(case, warnings, posterior.consensus, answer(posterior, rows, question, 0))
