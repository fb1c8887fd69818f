"""One effect, with no graph learnt."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from blanketbench.analysis.arguments import (
    PathLike,
    as_list,
    keys_of,
    knowledge_of,
    reading_of,
    source_of,
)
from blanketbench.analysis.prepare import prepare_case
from blanketbench.analysis.question import read_question
from blanketbench.checks.warning import TableWarning, warning_table
from blanketbench.compare.budget import most_rows
from blanketbench.compare.tasks import USERS_CASE, case_seed
from blanketbench.core.errors import InputError, require_whole
from blanketbench.core.keywords import naming_keywords
from blanketbench.effects.named import estimate_named
from blanketbench.effects.results import Question
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.report import exposure_words
from blanketbench.report.findings import Answers


class Effect:
    """What `effect` found. Its tables are data frames, like a `Study`'s of the same names."""

    def __init__(self, answers: Answers, of_table: Sequence[TableWarning]) -> None:
        assert answers.named
        self._answers, named = answers, answers.named
        self.effects, self.cases, self.levels = named.effects.copy(), named.cases, named.levels
        self.balance, self.curve = named.balance, named.curve
        self.subgroups = named.subgroups if answers.question.by else None
        self.warnings = warning_table([*named.warnings, *of_table])

    def __repr__(self) -> str:
        lines = "\n".join(f"- {line}" for line in exposure_words.lines(self._answers))
        warnings = [f"Warning: {message}" for message in self.warnings["message"]]
        return "\n\n".join([*warnings, exposure_words.headline(self._answers), lines])


@naming_keywords
def effect(
    table: pd.DataFrame | PathLike,
    *,
    outcome: str,
    exposure: str,
    adjust: Iterable[str] = (),
    adjust_all: bool = False,
    estimand: str = "ate",
    by: str | None = None,
    dag: Any = None,
    event: str | None = None,
    horizon: float | None = None,
    weights: str | None = None,
    cluster: str | None = None,
    instrument: str | None = None,
    intervened: str | Mapping[str, str] | None = None,
    context: str | Iterable[str] | None = None,
    require: Iterable[Sequence[str]] = (),
    forbid: Iterable[Sequence[str]] = (),
    tiers: Iterable[Sequence[str]] = (),
    first: Iterable[str] = (),
    last: Iterable[str] = (),
    time: str | None = None,
    lags: int | None = None,
    group: str | None = None,
    random_state: int = 0,
    **reading: Any,
) -> Effect:
    """Estimate one exposure's effect on an outcome, on all rows, without learning a graph.

    The keywords are `evaluate`'s. Where every other column is placed before or after the exposure,
    so are the figures. A column that is not, and that changes the answer, gives labelled `cases`.

    Examples
    --------
    >>> found = bb.effect(frame, outcome="weight_gain", exposure="quit", adjust_all=True)
    >>> found.effects[["effect", "low", "high"]]
    """
    require_whole("random_state", random_state, 0)
    if exposure is None:
        raise InputError("--exposure: name the column whose effect you want")
    options, keys = (
        Reading(**reading_of(reading, "effect")),
        keys_of(
            time=time,
            lags=lags,
            group=group,
            cluster=cluster,
            weights=weights,
            event=event,
            intervened=intervened,
            context=context,
        ),
    )
    knowledge = knowledge_of(require, forbid, tiers, first, last)
    given = Question(
        outcome,
        exposure,
        dag,
        False,
        as_list(adjust),
        adjust_all,
        estimand,
        by,
        horizon,
        instrument,
    )
    with threadpool_limits(1):  # as in a worker, since threads change the rounding
        read = read_table(source_of(table), options, keys)
        checked_rows = most_rows("quick", len(read.table.columns))
        prepared = prepare_case(read, "", None, knowledge, checked_rows, random_state, outcome)
        asked = read_question(given, *prepared)
        named = estimate_named(
            prepared.all_rows, asked.question, case_seed(random_state, USERS_CASE)
        )
    return Effect(asked._replace(effects=named.effects, named=named), prepared.description.warnings)
