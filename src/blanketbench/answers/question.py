"""Check the user's question against the table, before any learner runs."""

from collections.abc import Mapping
from typing import Any

from blanketbench.answers.answers import Question
from blanketbench.case import Case
from blanketbench.compare.findings import Description
from blanketbench.errors import InputError
from blanketbench.reading.graphs.binding import read_graph
from blanketbench.reading.names import Names, column_named
from blanketbench.table import Scale
from blanketbench.words import listed

ASKED = ("outcome", "exposure", "dag", "hidden")


def read_question(
    asked: Mapping[str, Any], case: Case, description: Description
) -> tuple[Question, list[str]]:
    names = Names(description.columns["column"].tolist(), case.table.present.names)
    outcome, exposure = (_used(asked.get(key), key, names, description) for key in ASKED[:2])
    if exposure and exposure == (outcome or exposure):
        raise InputError("--exposure needs an --outcome, which is another column")
    if outcome and case.table.columns[names.used.index(outcome)].scale == Scale.NOMINAL:
        raise InputError(
            f"--outcome: {outcome!r} has several categories in no order, so an effect on it has no "
            "one size: give their order with --order, or recode it as yes or no"
        )
    question = Question(outcome, exposure, hidden=bool(asked.get("hidden")))
    if asked.get("dag") is None:
        return question, []
    if case.table.given:
        raise InputError("--dag cannot go with --time, since its edges have no lags")
    dag, notes = read_graph(asked["dag"], names, "--dag", allow_unmeasured=True)
    measured = [name for name in dag.names if name not in dag.unmeasured]
    if len(measured) < 2:
        raise InputError("--dag: fewer than two of its nodes are columns in use")
    for name in filter(None, (outcome, exposure)):
        if name not in measured:
            raise InputError(f"--dag: {name!r} is not one of its measured nodes: add it")
    if dag.unmeasured:
        notes.append(f"Taken as unmeasured in --dag: {listed(dag.unmeasured)}.")
    if absent := [name for name in names.used if name not in measured]:
        notes.append(f"Not in --dag, and so not checked: {listed(absent)}.")
    return question._replace(dag=dag), notes


def _used(given: Any, key: str, names: Names, description: Description) -> str | None:
    if given is None:
        return None
    if isinstance(given, list | tuple | set):
        raise InputError(f"--{key} takes one column, not a list")
    name = column_named(str(given), names.columns, f"--{key}")
    if name not in names.used:
        note = description.columns["note"][names.columns.index(name)]
        cures = [
            own.message
            for own in description.warnings
            if own.kind == "between" and name in own.columns
        ]
        raise InputError(" ".join([f"--{key}: {name!r} is not in use ({note}).", *cures]))
    return name
