"""The consensus and the answers of `evaluate`, in this process and without its learners."""

from typing import NamedTuple

from blanketbench.answers.answer import answer
from blanketbench.answers.question import read_question
from blanketbench.compare.consensus import build_consensus, model_of
from blanketbench.compare.prepare import prepare_case
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.tables import read_table
from blanketbench.report.exports import pair_rows
from blanketbench.seeds import derive_rng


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


def prepared(frame, knowledge=None, **keys):
    return prepare_case(
        read_table(frame, Reading(), Keys(**keys)), "", None, knowledge or {}, 5000, 0
    )


def ask(frame, knowledge=None, time=None, lags=None, group=None, **asked):
    case, description = prepared(frame, knowledge, time=time, lags=lags, group=group)
    question, rng = read_question(asked, case, description)[0], derive_rng(0, "consensus")
    consensus = build_consensus(model_of(case, rng), [], *case.constraints, rng)
    warnings = {own.kind: own for own in description.warnings}
    return Asked(case, warnings, consensus, answer(case, consensus, question, 0))
