"""Compare learners on a table in one call. The `evaluate` command is this function."""

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.answers.question import read_question
from blanketbench.compare.budget import BUDGETS, spend
from blanketbench.compare.findings import Findings
from blanketbench.compare.prepare import prepare_case
from blanketbench.errors import InputError, require_whole, suggest
from blanketbench.learners.catalogue import Catalogue
from blanketbench.learners.choice import Choice, choose_learners
from blanketbench.pipeline.config import resolve_config
from blanketbench.pipeline.local import LocalRun
from blanketbench.pipeline.lock import claimed
from blanketbench.pipeline.out_folder import OutFolder
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.sources import uci_id
from blanketbench.reading.tables import ReadTable, read_table
from blanketbench.report.file_names import result_names
from blanketbench.report.result_files import config_text
from blanketbench.study import Study

log = logging.getLogger("blanketbench")
PathLike = str | os.PathLike[str]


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
    dag: Any = None,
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
    dag : Your own graph, to check: edges, a networkx graph or a path.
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
    _check_arguments(budget, cores, lags, random_state)
    folder = None if out is None else OutFolder(Path(out))
    source = table if isinstance(table, pd.DataFrame) else _source_text(table)
    choice = choose_learners(_listed(() if learners is None else learners))
    reading = _checked_reading(reading)
    read = read_table(source, Reading(**reading), Keys(time, lags and int(lags), group))

    settings = spend(budget, read.table, {"learners": choice.built_in} if choice.built_in else {})
    knowledge = {"required": list(require), "forbidden": list(forbid), "tiers": list(tiers)}
    knowledge |= {"first": _listed(first), "last": _listed(last)}
    title = Path(source).name if isinstance(source, str) else "a data frame"
    case, description = prepare_case(read, title, truth, knowledge, settings["rows"], random_state)
    asked = {"outcome": outcome, "exposure": exposure, "dag": dag, "hidden": hidden}
    question, notes = read_question(asked, case, description)
    description.notes.extend(notes)
    names = list(dict.fromkeys([*settings["learners"], *choice.own, "empty"]))
    settings |= {
        "table": _place(source),
        "truth": _place(truth),
        "reading": reading,
        "knowledge": {kind: known for kind, known in case.knowledge._asdict().items() if known},
        "learners": [name for name in names if name not in choice.in_memory],
    }
    settings |= {key: own for key, own in (read.keys._asdict() | question._asdict()).items() if own}
    if question.dag:
        settings["dag"] = _place(dag)
    given = {
        "seed": int(random_state),
        "timeout": BUDGETS[budget].timeout,
        "learners": choice.in_files,
        "evaluate": settings,
    }
    config = resolve_config(given)
    catalogue = Catalogue(config)
    entries = [choice.in_memory.get(name) or catalogue[name] for name in names]

    if profile is not None:
        _check_for_profile(folder, [source, truth, dag], choice)
    if folder is None:
        return Study(
            LocalRun(case, config, cores, None).findings(entries, description, question, given)
        )
    folder.check_free(result_names(names, settings | {"dag": question.dag}))
    with claimed(folder.private):
        _log_reading(read)
        if profile is None:
            run = LocalRun(case, config, cores, folder.private)
            study = Study(run.findings(entries, description, question, given))
        else:
            study = Study(_through_snakemake(given, folder, cores, Path(profile)))
        study.save(folder.path)
    return study


def _check_arguments(budget: str, cores: int | None, lags: int | None, random_state: int) -> None:
    if budget not in BUDGETS:
        raise InputError(f"unknown budget {budget!r}; {suggest(str(budget), list(BUDGETS))}")
    require_whole("random_state", random_state, 0)
    for name, value in [("cores", cores), ("lags", lags)]:
        if value is not None:
            require_whole(name, value, 1)


def _source_text(table: Any) -> str:
    if not isinstance(table, str | int | os.PathLike):
        raise InputError(f"the table must be a DataFrame or a path, not {type(table).__name__}")
    return str(table)


def _listed(given: Any) -> list[Any]:
    """One name may stand for a list of one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _checked_reading(given: dict[str, Any]) -> dict[str, Any]:
    """As the config holds it."""
    reading = {}
    for key, value in given.items():
        if key not in Reading._fields:
            raise TypeError(f"evaluate() got an unexpected keyword argument {key!r}")
        if Reading._field_defaults[key] == () and value is not None:
            value = list(map(str, _listed(value)))
        if value is not None:
            reading[key] = value
    return (
        resolve_config({"evaluate": {"reading": reading}})["evaluate"]["reading"] if reading else {}
    )


def _place(source: Any) -> str | None:
    """What names an input in the config. One that lives in memory has no name."""
    if not isinstance(source, str | os.PathLike):
        return None
    return str(source) if uci_id(str(source)) else str(Path(source).absolute())


def _log_reading(read: ReadTable) -> None:
    aside = read.columns[
        ~read.columns["column"].isin([*read.table.names, read.keys.time, read.keys.group])
    ].head(10)
    set_aside = [f"Set aside {row.column!r} ({row.kind})." for row in aside.itertuples()]
    for line in [*read.notes, *set_aside, read.extent]:
        log.info(line)


def _check_for_profile(folder: OutFolder | None, inputs: list[Any], choice: Choice) -> None:
    in_memory = choice.in_memory or any(own is not None and not _place(own) for own in inputs)
    if folder is None or in_memory:
        raise InputError(
            "a profile's jobs run elsewhere: give `out`, and give the table, the graphs and your "
            "own learners as files"
        )


def _through_snakemake(
    given: dict, folder: OutFolder, cores: int | None, profile: Path
) -> Findings:
    from blanketbench.pipeline.progress_bar import run_quietly
    from blanketbench.studies.evaluate.results import read_findings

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
