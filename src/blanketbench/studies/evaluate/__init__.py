"""A user's own table, with each task as a job."""

import re
from typing import Any

from blanketbench.compare.budget import Budgeted, spend
from blanketbench.core.errors import InputError, require_file
from blanketbench.core.option import declared
from blanketbench.effects.question import Question
from blanketbench.reading.options import UCI_ID
from blanketbench.studies.spec import StudySpec


def with_budget_spent(study: dict[str, Any], seed: int) -> dict[str, Any]:
    """Settings left at null come from the budget, which needs to see the table."""
    given = {key: study[key] for key in declared(Budgeted) if study[key] is not None}
    if study["table"] is None:
        return study | {"learners": [], "rankers": [], "folds": 0, "probes": 0} | given
    if given.keys() | {"notes"} == declared(Budgeted).keys():
        return study | {"notes": []} | given
    from blanketbench.analysis.prepare import prepare_case, read_as_told

    spent = spend(study["budget"], (read := read_as_told(study)).table, given)
    if study["time"]:
        lags = prepare_case(read, study | spent, seed).case.table.lags
        spent = spend(study["budget"], read.table, given, lags)
    return study | spent | {"learners": spent["learners"] + ["empty"] * ("learners" not in given)}


def table_settings(study: dict[str, Any]) -> dict[str, Any]:
    """Those that the learners' case depends on, so that a new question starts no learner's job."""
    if study["table"] is None:
        raise InputError("config: evaluate.table is not set; `blanketbench evaluate` sets it")
    unused = {*declared(Question), "learners", "rankers", "ranker_probes", "notes"}
    used = {key: value for key, value in study.items() if key not in unused}
    return used | {"outcome": study["event"] and study["outcome"]}


def _check(config: dict[str, Any]) -> None:
    for key in ("table", "truth", "dag"):
        if not re.fullmatch(UCI_ID, path := config["evaluate"][key] or ""):
            require_file(f"evaluate.{key}", path)


SPEC = StudySpec(uses=("impact", "learners", "rankers", "timeout"), check=_check)
