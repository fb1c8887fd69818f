"""One effect, with no graph learnt. The `effect` command is this function."""

from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from blanketbench.analysis.keywords import OfEffect, PathLike, settings_of, taking
from blanketbench.analysis.out_folder import OutFolder
from blanketbench.analysis.prepare import prepare_rows, read_as_told
from blanketbench.analysis.question import read_question
from blanketbench.checks.warning import warning_table
from blanketbench.compare.budget import most_rows
from blanketbench.compare.tasks import USERS_CASE, case_seed
from blanketbench.core.case import AllRows
from blanketbench.core.errors import InputError
from blanketbench.core.option import part_of
from blanketbench.effects.question import Question
from blanketbench.planning.exposure import answer_exposure
from blanketbench.reading.description import Description
from blanketbench.report.file_names import STATE
from blanketbench.report.findings import Answers
from blanketbench.report.summary import summarise_effect


class Effect:
    """What `effect` found. Its tables are data frames, like a `Study`'s of the same names."""

    def __init__(
        self, answers: Answers, description: Description, rows: AllRows, seed: int
    ) -> None:
        assert answers.named
        self._answers, self._seed, named = answers, seed, answers.named
        self._description, self._rows = description, rows
        self.effects, self.cases, self.levels = named.effects.copy(), named.cases, named.levels
        self.plan, self.balance, self.curve = named.plan, named.balance, named.curve
        self.subgroups = named.subgroups if answers.question.by else None
        self.warnings = warning_table(named.warnings)

    def save(self, folder: PathLike) -> None:
        """Write the report and the tables. No file that we did not write is replaced."""
        from blanketbench.report.effect_files import effect_files  # slow to import

        if Path(folder, STATE).exists():
            raise InputError(
                f"{folder} holds a learned graph, which this would overwrite: give another --out"
            )
        OutFolder(Path(folder)).publish(
            effect_files(self._answers, self._description, self._rows, self._seed)
        )

    def __repr__(self) -> str:
        return str(summarise_effect(self._answers))


@taking(OfEffect)
def effect(
    table: pd.DataFrame | PathLike, *, outcome: str, exposure: str, **keywords: Any
) -> Effect:
    """Estimate one exposure's effect on an outcome, on all rows, without learning a graph.

    The keywords are `evaluate`'s. Where every other column is placed before or after the exposure,
    so are the figures. Where the table cannot settle something, `effect` is empty, and `note` says
    which keyword would.

    Examples
    --------
    >>> found = bb.effect(frame, outcome="moss", exposure="soil", adjust=["rain"])
    >>> found.effects[["low", "effect", "high"]].round(1).to_numpy().tolist()
    [[0.9, 1.0, 1.1]]
    """
    for key, name in {"exposure": exposure, "outcome": outcome}.items():
        if name is None:
            raise InputError(f"--{key} is required: name a column")
    settings = settings_of(keywords | {"outcome": outcome, "exposure": exposure}, OfEffect)
    seed, settings["table"] = settings.pop("random_state", 0), table
    with threadpool_limits(1):  # as in a worker, since threads change the rounding
        read = read_as_told(settings)
        settings["rows"] = most_rows("quick", len(read.table.columns))
        description, rows = prepare_rows(read, settings, seed)
        asked = read_question(part_of(Question, settings), None, description, rows)
        named = answer_exposure(rows, asked.question, case_seed(seed, USERS_CASE))
    found = Effect(asked._replace(effects=named.effects, named=named), description, rows, seed)
    if "out" in settings:
        found.save(settings["out"])
    return found
