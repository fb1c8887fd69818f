"""What the user asks, checked against the table before any learner runs."""

from collections.abc import Sequence
from typing import Any

from blanketbench.core.case import AllRows, Case
from blanketbench.core.errors import InputError
from blanketbench.core.table import Scale
from blanketbench.core.words import listed
from blanketbench.effects.question import Question
from blanketbench.effects.sample import scale_in_words
from blanketbench.effects.survival import choose_horizon, strata_of
from blanketbench.planning.all_causes import withheld_causes
from blanketbench.planning.order import place_columns
from blanketbench.queries.cells import values_of
from blanketbench.queries.designs import refuse_designs
from blanketbench.reading.description import Description
from blanketbench.reading.graphs.binding import read_graph
from blanketbench.reading.names import Names, column_named
from blanketbench.report.findings import Answers

COLUMNS = ("outcome", "exposure", "by", "instrument")  # the fields that name one
ADJUSTABLE = ("identifier", "date", "group", "time", "cluster")  # though they are no variables


def read_question(
    asked: Question, case: Case | None, description: Description, rows: AllRows | None
) -> Answers:
    """`asked` is as the user spelt it, and its `dag` is not yet read. Nothing is answered yet.

    Only an outcome needs the `rows`, and only a graph the `case`.
    """
    table = (case or rows).table  # type: ignore[union-attr]
    names = Names(description.columns["column"].tolist(), table.present.names)

    def column(key: str, given: Any) -> Any:
        used = rows.table.present.names if rows and key != "outcome" else names.used
        if rows and key == "adjust":
            used = used + [one.name for one in rows.aside if one.kind in ADJUSTABLE]
        return (
            None
            if given is None
            else used_column(given, f"--{key}", names._replace(used=used), description)
        )

    named = {key: column(key, getattr(asked, key)) for key in COLUMNS}
    adjust = tuple(dict.fromkeys(column("adjust", name) for name in asked.adjust))
    settings = {used_column(name, "--set", names, description): v for name, v in asked.set.items()}
    if settings and case is None:
        raise InputError("--set needs a graph: use `learn` in the place of `effect`")
    if len(settings) < len(asked.set):
        raise InputError("--set names a column twice")
    question = asked._replace(**named, adjust=adjust, dag=None, set=settings)
    if case and settings:
        refuse_designs("--set", case, description)
        for name, value in settings.items():
            values_of(table.column(name), [value], "--set")
    _check_effect(question, rows)
    if rows and question.outcome:
        question = question._replace(horizon=_horizon(question, rows, description))
    answers = Answers(
        question, scale=scale_in_words(rows, question) if rows and question.outcome else ""
    )
    if case and rows and question.outcome:
        withheld = list(withheld_causes(rows, question, description.warnings))
        answers = answers._replace(withheld=withheld)
    if asked.dag is None:
        return answers
    if table.lags:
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
    return answers._replace(question=question._replace(dag=dag), notes=notes)


def _check_effect(question: Question, rows: AllRows | None) -> None:
    outcome, exposure = question.outcome, question.exposure
    if exposure and exposure == (outcome or exposure):
        raise InputError("--exposure needs an --outcome, which is another column")
    for key in ("adjust", "adjust_all", "estimand", "by", "instrument"):
        if not exposure and getattr(question, key) != Question._field_defaults[key]:
            raise InputError(f"--{key.replace('_', '-')} needs an --exposure")
    if question.horizon is not None and not (rows and outcome and rows.design.times is not None):
        raise InputError("--horizon needs an --event, and its time as the --outcome")
    if rows and outcome and rows.table.column(outcome).scale == Scale.NOMINAL:
        raise InputError(
            f"--outcome: {outcome!r} has several categories in no order, so an effect on it has "
            "no one size: give their order with --order, or recode it as yes or no. Without "
            "--outcome, the report still lists its Markov blanket"
        )
    if rows and exposure:
        _check_exposure(question, exposure, rows)


def _check_exposure(question: Question, exposure: str, rows: AllRows) -> None:
    table, instrument = rows.table, question.instrument
    _refuse_roles("--adjust", [*question.adjust], question, ("outcome", "exposure", "instrument"))
    _refuse_roles("--by", [question.by or ""], question, ("outcome", "exposure", "instrument"))
    _refuse_roles("--instrument", [instrument or ""], question, ("outcome", "exposure"))
    if question.estimand == "att" and table.column(exposure).scale != Scale.BINARY:
        raise InputError(f"--estimand att needs an exposure with two levels, unlike {exposure!r}")
    is_tied = table.lags or rows.dependence.groups is not None
    if question.estimand != "ate" and (is_tied or instrument):
        other = "--instrument" if instrument else "--time or --group"
        raise InputError(f"--estimand {question.estimand} cannot go with {other}")
    if instrument and rows.design.times is not None:
        raise InputError("--instrument cannot go with --event")
    if instrument and Scale.NOMINAL in (table.column(n).scale for n in (instrument, exposure)):
        raise InputError("--instrument: it and the exposure must each be a number, or yes or no")
    place_columns(table, rows.knowledge, question)  # it refuses a contradiction


def _horizon(question: Question, rows: AllRows, description: Description) -> float | None:
    if rows.design.times is None:
        return None
    if question.outcome != description.follow_up:
        raise InputError(
            f"--outcome: with this --event it must be the time, {description.follow_up!r}"
        )
    exposure = [rows.table.names.index(question.exposure)] if question.exposure else []
    return choose_horizon(rows.design, strata_of(rows.table, exposure), question.horizon)


def _refuse_roles(
    flag: str, names: Sequence[str], question: Question, roles: Sequence[str]
) -> None:
    for role in roles:
        if getattr(question, role) in names:
            raise InputError(f"{flag}: {getattr(question, role)!r} is the {role}: leave it out")


def used_column(given: Any, where: str, names: Names, description: Description) -> str:
    name = column_named(str(given), names.columns, where)
    if name not in names.used:
        note = description.columns["note"][names.columns.index(name)]
        cures = [
            warning.message
            for warning in description.warnings
            if warning.kind == "between" and name in warning.columns
        ]
        raise InputError(" ".join([f"{where}: {name!r} is not in use ({note}).", *cures]))
    return name
