"""What the user asks, checked against the table before any learner runs."""

from collections.abc import Sequence
from typing import Any

from blanketbench.core.case import Case
from blanketbench.core.errors import InputError, suggest
from blanketbench.core.table import Scale
from blanketbench.core.words import listed
from blanketbench.effects.order import place_columns
from blanketbench.effects.results import ESTIMANDS, Question
from blanketbench.reading.description import Description
from blanketbench.reading.graphs.binding import read_graph
from blanketbench.reading.names import Names, column_named
from blanketbench.report.findings import Answers


def read_question(asked: Question, case: Case, description: Description) -> Answers:
    """`asked` is as the user spelt it, and its `dag` is not yet read. Nothing is answered yet."""
    names = Names(description.columns["column"].tolist(), case.table.present.names)

    def column(key: str, given: Any) -> Any:
        return None if given is None else _used(given, key, names, description)

    question = Question(
        outcome=column("outcome", asked.outcome),
        exposure=column("exposure", asked.exposure),
        hidden=bool(asked.hidden),
        adjust=tuple(dict.fromkeys(column("adjust", name) for name in asked.adjust)),
        adjust_all=bool(asked.adjust_all),
        estimand=str(asked.estimand).lower(),
        by=column("by", asked.by),
    )
    _check_effect(question, case)
    if asked.dag is None:
        return Answers(question)
    if case.table.given:
        raise InputError("--dag cannot go with --time, since its edges have no lags")
    dag, notes = read_graph(asked.dag, names, "--dag", allow_unmeasured=True)
    measured = [name for name in dag.names if name not in dag.unmeasured]
    if len(measured) < 2:
        raise InputError("--dag: fewer than two of its nodes are columns in use")
    for name in filter(None, (question.outcome, question.exposure)):
        if name not in measured:
            raise InputError(f"--dag: {name!r} is not one of its measured nodes: add it")
    if dag.unmeasured:
        notes.append(f"Taken as unmeasured in --dag: {listed(dag.unmeasured)}.")
    if absent := [name for name in names.used if name not in measured]:
        notes.append(f"Not in --dag, and so not checked: {listed(absent)}.")
    return Answers(question._replace(dag=dag), notes)


def _check_effect(question: Question, case: Case) -> None:
    outcome, exposure, table = question.outcome, question.exposure, case.table
    if exposure and exposure == (outcome or exposure):
        raise InputError("--exposure needs an --outcome, which is another column")
    if outcome and table.column(outcome).scale == Scale.NOMINAL:
        raise InputError(
            f"--outcome: {outcome!r} has several categories in no order, so an effect on it has no "
            "one size: give their order with --order, or recode it as yes or no"
        )
    if question.estimand not in ESTIMANDS:
        hint = suggest(question.estimand, list(ESTIMANDS))
        raise InputError(f"--estimand: unknown name {question.estimand!r}; {hint}")
    if not exposure:
        for key in ("adjust", "adjust_all", "estimand", "by"):
            if getattr(question, key) != Question._field_defaults[key]:
                raise InputError(f"--{key.replace('_', '-')} needs an --exposure")
        return
    _refuse_roles("--adjust", question.adjust, question)
    _refuse_roles("--by", [question.by or ""], question)
    if question.estimand == "att" and table.column(exposure).scale != Scale.BINARY:
        raise InputError(f"--estimand att needs an exposure with two levels, unlike {exposure!r}")
    if question.estimand != "ate" and (table.given or case.dependence.groups is not None):
        raise InputError(f"--estimand {question.estimand} cannot go with --time or --group")
    place_columns(table, case.knowledge, question)  # it refuses a contradiction


def _refuse_roles(flag: str, names: Sequence[str], question: Question) -> None:
    for role in ("outcome", "exposure"):
        if getattr(question, role) in names:
            raise InputError(f"{flag}: {getattr(question, role)!r} is the {role}: leave it out")


def _used(given: Any, key: str, names: Names, description: Description) -> str:
    if isinstance(given, list | tuple | set):
        raise InputError(f"--{key} takes one column, not a list")
    name = column_named(str(given), names.columns, f"--{key}")
    if name not in names.used:
        note = description.columns["note"][names.columns.index(name)]
        cures = [
            warning.message
            for warning in description.warnings
            if warning.kind == "between" and name in warning.columns
        ]
        raise InputError(" ".join([f"--{key}: {name!r} is not in use ({note}).", *cures]))
    return name
