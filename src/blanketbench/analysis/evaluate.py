"""Compare learners on a table in one call. The `evaluate` command is this function."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow

from blanketbench.analysis.arguments import (
    PathLike,
    as_list,
    keys_of,
    knowledge_of,
    place_of,
    question_settings,
    reading_of,
    source_of,
)
from blanketbench.analysis.local import LocalRun
from blanketbench.analysis.out_folder import OutFolder
from blanketbench.analysis.prepare import prepare_case
from blanketbench.analysis.question import read_question
from blanketbench.analysis.study import Study
from blanketbench.compare.budget import BUDGETS, spend
from blanketbench.core.errors import InputError, require_whole, suggest
from blanketbench.core.keywords import naming_keywords
from blanketbench.effects.results import Question
from blanketbench.learners.catalogue import Catalogue
from blanketbench.learners.choice import Choice, choose_learners
from blanketbench.pipeline.config import resolve_config
from blanketbench.pipeline.lock import claimed
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import ReadTable, read_table
from blanketbench.report.file_names import result_names
from blanketbench.report.findings import Findings
from blanketbench.report.result_files import config_text

log = logging.getLogger("blanketbench")


@naming_keywords
def evaluate(
    table: pd.DataFrame | PathLike,
    *,
    budget: str = "standard",
    learners: Iterable[Any] | None = None,
    truth: Any = None,
    require: Iterable[Sequence[str]] = (),
    forbid: Iterable[Sequence[str]] = (),
    tiers: Iterable[Sequence[str]] = (),
    first: Iterable[str] = (),
    last: Iterable[str] = (),
    time: str | None = None,
    lags: int | None = None,
    group: str | None = None,
    hidden: bool = False,
    outcome: str | None = None,
    exposure: str | None = None,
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
    cores: int | None = None,
    random_state: int = 0,
    out: PathLike | None = None,
    profile: PathLike | None = None,
    **reading: Any,
) -> Study:
    """Run several structure learners on a table, pool their graphs, and recommend one.

    Parameters
    ----------
    table : A data frame, a path or a UCI id. A data frame's categoricals keep their order.
    budget : "quick", "standard" or "thorough".
    learners : Names, which replace the budget's learners, and functions of `(frame, seed)` that
        return edges, which join them.
    truth : A known graph to score against: edges, a networkx graph or a path.
    require, forbid : Edges, as (from, to), that are there or are not.
    tiers : Lists of columns, earliest first. No edge points into an earlier tier.
    first, last : Columns that no other column causes, and columns that cause no other.
    time, lags : The column that orders the rows, and how many steps back a cause may lie.
    group : The column that names each row's person, site or batch.
    hidden : Allow for unmeasured causes.
    outcome, exposure : The column to estimate effects on, and the one cause to lead with.
    adjust, adjust_all : These columns, or all others, came before the exposure.
    estimand : Whose effect: "ate" (all rows), "att" (the exposed) or "overlap".
    by : A column to give the exposure's effect in each subgroup of.
    dag : Your own graph, to check: edges, a networkx graph or a path.
    event, horizon : The outcome is a time, and this column says whether it ended in the event;
        and the time by which risks are compared.
    weights, cluster : The columns of sampling weights, and of clusters.
    instrument : A column that affects the outcome only through the exposure.
    intervened : A column that lists what an experiment set in each row, or `{flag: target}`.
    context : Columns of sites or conditions, which nothing in the table causes.
    cores : Worker processes; by default one for each core. It never changes a result.
    random_state : Every seed derives from it.
    out : A folder to save the study in. A later call computes only what has changed.
    profile : A Snakemake profile, to run on a cluster. It needs `out`, and files for inputs.
    **reading : The flags of `blanketbench inspect`, such as `na=["-99"]` or `exclude=["id"]`.

    Raises ValueError for a mistake in the input, and when no learner gives a result.

    Examples
    --------
    >>> study = bb.evaluate(frame, budget="quick", tiers=[["age"], ["income"]])
    >>> study.edges[study.edges["confidence"] > 0.9]
    >>> study.save("study")
    """
    if budget not in BUDGETS:
        raise InputError(f"unknown budget {budget!r}; {suggest(str(budget), list(BUDGETS))}")
    require_whole("random_state", random_state, 0)
    require_whole("cores", 1 if cores is None else cores, 1)
    folder = None if out is None else OutFolder(Path(out))
    source, choice = source_of(table), choose_learners(as_list(learners))
    reading = reading_of(reading, "evaluate")
    read = read_table(
        source,
        Reading(**reading),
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
    pyarrow.default_memory_pool().release_unused()  # or it keeps the room that the text took

    settings = spend(budget, read.table, {"learners": choice.built_in} if choice.built_in else {})
    knowledge = knowledge_of(require, forbid, tiers, first, last)
    title = Path(source).name if isinstance(source, str) else "a data frame"
    prepared = prepare_case(read, title, truth, knowledge, settings["rows"], random_state, outcome)
    question = Question(
        outcome,
        exposure,
        dag,
        hidden,
        as_list(adjust),
        adjust_all,
        estimand,
        by,
        horizon,
        instrument,
    )
    case = prepared.case
    asked = read_question(question, case, prepared.description, prepared.all_rows)
    names = list(dict.fromkeys([*settings["learners"], *choice.users, "empty"]))
    settings |= {
        "budget": budget,
        "table": place_of(source),
        "truth": place_of(truth),
        "reading": reading,
        "knowledge": {kind: known for kind, known in case.knowledge._asdict().items() if known},
        "learners": [name for name in names if name not in choice.in_memory],
        **{key: column for key, column in read.keys._asdict().items() if column},
        **question_settings(asked.question, dag),
    }
    given = {
        "seed": int(random_state),
        "timeout": BUDGETS[budget].timeout,
        "learners": choice.in_files,
        "evaluate": settings,
    }
    config = resolve_config(given)
    catalogue = Catalogue(config)
    entries = [choice.in_memory.get(name) or catalogue[name] for name in names]

    reading_log = _reading_log(read)
    del read  # `prepared` has its own copy of the rows

    if profile is not None:
        _check_for_profile(folder, [source, truth, dag], choice)
    if folder is None:
        return Study(LocalRun(case, config, cores, None).findings(entries, prepared, asked, given))
    folder.check_free(result_names(names, settings | {"dag": asked.question.dag}))
    with claimed(folder.private):
        for line in reading_log:
            log.info(line)
        if profile is None:
            run = LocalRun(case, config, cores, folder.private)
            findings = run.findings(entries, prepared, asked, given)
        else:
            findings = _through_snakemake(given, folder, cores, Path(profile))
        study = Study(findings._replace(all_rows=prepared.all_rows))
        folder.publish(study._files())
    return study


def _reading_log(read: ReadTable) -> list[str]:
    aside = read.columns[
        ~read.columns["column"].isin([*read.table.names, *read.keys.set_aside])
    ].head(10)
    set_aside = [f"Set aside {row.column!r} ({row.kind})." for row in aside.itertuples()]
    return [*read.notes, *set_aside, read.extent]


def _check_for_profile(folder: OutFolder | None, inputs: list[Any], choice: Choice) -> None:
    in_memory = choice.in_memory or any(
        source is not None and not place_of(source) for source in inputs
    )
    if folder is None or in_memory:
        raise InputError(
            "a profile's jobs run elsewhere: give `out`, and give the table, the graphs and your "
            "own learners as files"
        )


def _through_snakemake(
    given: dict, folder: OutFolder, cores: int | None, profile: Path
) -> Findings:
    from blanketbench.analysis.storage.findings import read_findings
    from blanketbench.pipeline.progress_bar import run_quietly

    work = folder.private / "work"
    work.mkdir(exist_ok=True)
    (work / "config.yaml").write_text(config_text(given), encoding="utf-8")
    arguments = ["evaluate", "--configfile", "config.yaml"]
    arguments += ["--profile", str(profile.absolute() if profile.exists() else profile)]
    if cores:
        arguments += ["--cores", str(cores)]
    run_quietly(arguments, work, folder.private / "snakemake.log")
    entries = Catalogue(resolve_config(given)).select(given["evaluate"]["learners"])
    return read_findings(work / "results" / "evaluate", entries, given)
