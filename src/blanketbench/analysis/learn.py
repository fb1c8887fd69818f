"""The graph of a table, with no comparison of learners. The `learn` command is this function."""

from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from blanketbench.analysis.answer import answer
from blanketbench.analysis.findings import graph_findings
from blanketbench.analysis.keywords import OfEvaluate, PathLike, settings_of, taking
from blanketbench.analysis.out_folder import OutFolder
from blanketbench.analysis.prepare import prepare_case, read_as_told
from blanketbench.analysis.question import read_question
from blanketbench.analysis.study import Study, spelt_settings
from blanketbench.compare.budget import Effort, most_rows
from blanketbench.compare.graph import learn_graph
from blanketbench.compare.tasks import USERS_CASE, case_seed
from blanketbench.core.errors import InputError
from blanketbench.core.option import part_of
from blanketbench.effects.question import Question
from blanketbench.report.file_names import result_names


@taking(OfEvaluate)
def learn(table: pd.DataFrame | PathLike, **keywords: Any) -> Study:
    """Learn a table's graph by Bayesian model averaging, and keep the model for questions.

    The keywords are `evaluate`'s, but for `learners` and `profile`.

    Examples
    --------
    >>> study = bb.learn(frame, first=["rain"], last=["moss"])
    >>> study.edges[["source", "target", "state"]].to_numpy().tolist()
    [['rain', 'soil', 'settled'], ['soil', 'moss', 'settled']]
    """
    settings = settings_of(keywords, OfEvaluate)
    settings |= {"table": table, "budget": settings.get("budget", Effort.budget)}
    if settings.pop("learners", None) or settings.pop("profile", None):
        raise InputError("`learn` runs no learners: for --learner or --profile, use `evaluate`")
    out, cores, seed = (settings.pop(key, None) for key in ("out", "cores", "random_state"))
    with threadpool_limits(1):  # as in a worker, since threads change the rounding
        read = read_as_told(settings)
        settings |= {"rows": most_rows(settings["budget"], len(read.table.columns))}
        case, _, rows = prepared = prepare_case(read, settings, seed := seed or 0)
        asked = read_question(part_of(Question, settings), *prepared)
        settings = spelt_settings(settings, read.keys, case.knowledge, asked.question)
        settings |= {"learners": [], "rankers": [], "notes": []}
        if out is not None:
            OutFolder(Path(out)).check_free(
                result_names([], settings | {"dag": asked.question.dag})
            )
        learned = learn_graph(case, own_seed := case_seed(seed, USERS_CASE), cores or 1)
        answers = answer(learned.posterior, rows, asked, own_seed)
    study = Study(graph_findings(prepared, learned, answers, {"seed": seed, "evaluate": settings}))
    if out is not None:
        study.save(out)
    return study
