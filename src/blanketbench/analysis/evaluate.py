"""Compare learners on a table in one call. The `evaluate` command is this function."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow

from blanketbench.analysis import local
from blanketbench.analysis.findings import Request
from blanketbench.analysis.keywords import OfEvaluate, place_of, settings_of, taking
from blanketbench.analysis.out_folder import OutFolder
from blanketbench.analysis.prepare import prepare_case, read_as_told, users_comparison
from blanketbench.analysis.question import read_question
from blanketbench.analysis.study import Study, spelt_settings
from blanketbench.compare.budget import BUDGETS, Effort, most_rows, spend
from blanketbench.core.errors import InputError
from blanketbench.core.files import write_whole
from blanketbench.core.option import part_of
from blanketbench.effects.question import Question
from blanketbench.learners.catalogue import Catalogue
from blanketbench.learners.choice import choose_learners
from blanketbench.pipeline.config import resolve_config
from blanketbench.pipeline.launch import run_with_a_log
from blanketbench.pipeline.lock import claimed
from blanketbench.pipeline.plain import read_plain
from blanketbench.reading.tables import ReadTable
from blanketbench.report.file_names import STATE, result_names
from blanketbench.report.findings import Findings
from blanketbench.report.result_files import config_text

log = logging.getLogger("blanketbench")


@taking(OfEvaluate)
def evaluate(table: pd.DataFrame | str | os.PathLike, **keywords: Any) -> Study:
    """Learn a table's graph by Bayesian model averaging, and say which learner suits it.

    The table is a data frame, a path or a UCI id. A graph is a list of edges, a networkx graph or
    a path. A learner of your own is a function of `(frame, seed)` that returns edges. It raises
    ValueError for a mistake in the input, and when no learner gives a result.

    Examples
    --------
    >>> compared = bb.evaluate(frame, budget="quick", learners=["orders", "hc-bic"], cores=1)
    >>> compared.scores["status"].tolist(), compared.recommended in compared.graphs
    (['ok', 'ok', 'ok'], True)
    """
    return evaluate_announcing(lambda findings: None, table, keywords)


def evaluate_announcing(
    announce: Callable[[Findings], None], table: Any, keywords: dict[str, Any]
) -> Study:
    """`announce` may get the graph and the answer early, before any learner has run."""
    settings = settings_of(keywords, OfEvaluate)
    settings |= {"table": table, "budget": settings.get("budget", Effort.budget)}
    out, cores, profile = (settings.pop(key, None) for key in ("out", "cores", "profile"))
    seed, choice = settings.pop("random_state", 0), choose_learners(settings.pop("learners", ()))
    folder = None if out is None else OutFolder(Path(out))
    files = {key: place_of(settings[key]) for key in ("table", "truth", "dag") if key in settings}
    if profile and (folder is None or choice.in_memory or not all(files.values())):
        raise InputError(
            "a profile's jobs run elsewhere: give `out`, and give the table, the graphs and your "
            "own learners as files"
        )

    read = read_as_told(settings)
    pyarrow.default_memory_pool().release_unused()  # or it keeps the room that the text took
    named = {"learners": choice.built_in} if choice.built_in else {}
    rows = most_rows(settings["budget"], len(read.table.columns))
    prepared = prepare_case(read, settings | {"rows": rows}, seed)
    settings = spend(settings["budget"], read.table, named, prepared.case.table.lags) | settings
    asked = read_question(part_of(Question, settings), *prepared)
    names = list(dict.fromkeys([*settings["learners"], *choice.users, "empty"]))
    settings = spelt_settings(settings, read.keys, prepared.case.knowledge, asked.question)
    settings["learners"] = [name for name in names if name not in choice.in_memory]
    timeout = BUDGETS[settings["budget"]].timeout
    given = {"seed": seed, "timeout": timeout, "learners": choice.in_files, "evaluate": settings}
    reading_log = _reading_log(read)
    del read  # `prepared` has its own copy of the rows

    config = resolve_config(given)
    entries = [choice.in_memory.get(name) or Catalogue(config)[name] for name in names]
    comparison = users_comparison(prepared.case, settings, seed)
    request = Request(prepared, comparison, entries, asked, config)
    if folder is None:
        return Study(local.find(request, cores, None, announce)._replace(config=given))
    folder.check_free(result_names(names, settings | {"dag": asked.question.dag}))
    folder.make_private()
    with claimed(folder.private):
        for line in reading_log:
            log.info(line)
        if profile is None:
            findings = local.find(request, cores, folder.work, announce)
        else:
            findings = _through_snakemake(given, folder, cores, Path(profile))
        folder.publish((study := Study(findings._replace(config=given)))._files())
    return study


def _reading_log(read: ReadTable) -> list[str]:
    is_used = read.columns["column"].isin([*read.table.names, *read.keys.set_aside])
    aside = read.columns[~is_used].head(10)
    set_aside = [f"Set aside {row.column!r} ({row.kind})." for row in aside.itertuples()]
    return [*read.notes, *set_aside, read.extent]


def _through_snakemake(given: dict, out: OutFolder, cores: int | None, profile: Path) -> Findings:
    write_whole(out.work / "config.yaml", config_text(given).encode())
    arguments = ["evaluate", "--configfile", "config.yaml", *["--cores", str(cores)] * bool(cores)]
    arguments += ["--profile", str(profile.absolute() if profile.exists() else profile)]
    run_with_a_log(arguments, out.work, out.private / "snakemake.log")
    return read_plain(out.work / "results" / "evaluate" / STATE)
