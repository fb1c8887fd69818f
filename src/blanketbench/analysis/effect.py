"""One effect, with no graph learnt."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from blanketbench.analysis.keywords import OfEffect, PathLike, settings_of, taking
from blanketbench.analysis.prepare import prepare_case, read_as_told
from blanketbench.analysis.question import read_question
from blanketbench.checks.warning import TableWarning, warning_table
from blanketbench.compare.budget import most_rows
from blanketbench.compare.tasks import USERS_CASE, case_seed
from blanketbench.core.errors import InputError
from blanketbench.core.option import part_of
from blanketbench.effects.named import estimate_named
from blanketbench.effects.question import Question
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


@taking(OfEffect)
def effect(
    table: pd.DataFrame | PathLike, *, outcome: str, exposure: str, **keywords: Any
) -> Effect:
    """Estimate one exposure's effect on an outcome, on all rows, without learning a graph.

    The keywords are `evaluate`'s. Where every other column is placed before or after the exposure,
    so are the figures. A column that is not, and that changes the answer, gives labelled `cases`.

    Examples
    --------
    >>> found = bb.effect(frame, outcome="weight_gain", exposure="quit", adjust_all=True)
    >>> found.effects[["effect", "low", "high"]]
    """
    if exposure is None:
        raise InputError("--exposure: name the column whose effect you want")
    settings = settings_of(keywords | {"outcome": outcome, "exposure": exposure}, OfEffect)
    seed = settings.pop("random_state", 0)
    with threadpool_limits(1):  # as in a worker, since threads change the rounding
        read = read_as_told(settings | {"table": table})
        checked_rows = most_rows("quick", len(read.table.columns))
        prepared = prepare_case(read, settings | {"rows": checked_rows}, seed)
        asked = read_question(part_of(Question, settings), *prepared)
        named = estimate_named(prepared.all_rows, asked.question, case_seed(seed, USERS_CASE))
    return Effect(asked._replace(effects=named.effects, named=named), prepared.description.warnings)
