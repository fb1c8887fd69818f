from pathlib import Path
from typing import Any

from blanketbench.analysis.storage.cases import read_case
from blanketbench.analysis.storage.runs import read_runs, write_runs
from blanketbench.compare.runs import Runs, gather
from blanketbench.compare.tasks import Task
from blanketbench.compare.worker import run_task
from blanketbench.learners.entry import Entry
from blanketbench.studies.shared.plan import read_plan


def learn(
    case: Path,
    runs: Path,
    entry: dict[str, Any],
    task: dict[str, Any],
    knowledge: dict[str, Any],
    timeout: float,
    seed: int,
    folds: Path | None = None,
    probes: Path | None = None,
    twins: Path | None = None,
    first: Path | None = None,
) -> bool:
    """A learner's failure is stored as its status, and the job succeeds. True if killed."""
    if first and not read_runs(first).ok:
        write_runs(Runs("skipped"), runs)
        return False
    plan = read_plan(folds, probes, twins) if folds and probes else None
    learner, given = Entry.from_json(entry), read_case(case, knowledge)
    learned = run_task(learner, given, plan, Task(**task), seed, timeout)
    write_runs(learned, runs)
    return learned.was_killed


def join(parts: list[Path], runs: Path) -> None:
    write_runs(gather(map(read_runs, parts)), runs)
