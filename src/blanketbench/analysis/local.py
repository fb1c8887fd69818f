"""Share the learners' tasks among this machine's workers. Snakemake has a job for each instead."""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path

from tqdm import tqdm

from blanketbench.analysis.findings import Request, conclude
from blanketbench.compare.runs import Runs, gather
from blanketbench.compare.tasks import USERS_CASE, Task
from blanketbench.core.files import write_whole
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.cache import CACHE
from blanketbench.pipeline.records import Record, record_path
from blanketbench.pipeline.workers import Workers, local_workers
from blanketbench.report.findings import Findings

LOOK = "{percentage:3.0f}% |{bar}| {n} of {total} tasks, {elapsed} gone, about {remaining} left"
COMPILING = "blanketbench.compare.compiling"
log = logging.getLogger("blanketbench")


def find(request: Request, cores: int | None, work: Path | None) -> Findings:
    """`work` is where Snakemake would work too, so that either finds what the other has made."""
    if logs := work and work / "logs" / USERS_CASE / "runs":
        logs.mkdir(parents=True, exist_ok=True)
    total = len(request.entries) * len(request.comparison.tasks) + 1
    with local_workers(cores, work and work / CACHE) as workers:
        _compile(workers, len(request.comparison.case.learners_table.columns))
        with tqdm(total=total, bar_format=LOOK, smoothing=0, leave=False, disable=None) as bar:
            findings = conclude(workers, request, _run_learners(workers, request, logs, bar))
    if work:  # for `clean`
        record = Record("", {}, {}, [], sorted(workers.entries))
        write_whole(record_path(work / "results" / "evaluate" / "local"), record.text())
    return findings


def _compile(workers: Workers, columns: int) -> None:
    if missing := workers.result(workers.submit(f"{COMPILING}:missing_kernels", columns)):
        log.info("Compiling for this machine, which takes a minute or two and is done once.")
        started = [workers.submit(f"{COMPILING}:{name}", *rest) for name, *rest in missing]
        for future in tqdm(started, bar_format=LOOK, leave=False, disable=None):
            future.result()


def _run_learners(
    workers: Workers, request: Request, logs: Path | None, bar: tqdm
) -> dict[str, Runs]:
    entries, comparison, timeout = request.entries, request.comparison, request.config["timeout"]

    def start(entry: Entry, task: Task) -> Future:
        arguments = entry, comparison, task, timeout, logs and logs / f"{entry.name}.log"
        return workers.submit("blanketbench.analysis.learning:learn_task", *arguments)

    first, *others = comparison.tasks
    started = {entry.name: [start(entry, first)] for entry in entries}
    waiting: dict[Future, Entry] = {started[entry.name][0]: entry for entry in entries}
    while waiting:
        for future in wait(waiting, timeout=1, return_when=FIRST_COMPLETED).done:
            if not (entry := waiting.pop(future, None)):  # an earlier part has just failed
                continue
            parts = started[entry.name]
            if not workers.result(future).ok:
                for later in parts[parts.index(future) + 1 :]:
                    later.cancel()
                    waiting.pop(later, None)
            elif future is parts[0]:
                parts += [start(entry, task) for task in others]
                waiting |= dict.fromkeys(parts[1:], entry)
            bar.update()
        bar.refresh()
    for _ in range(workers.cores):  # this frees memory; a worker that it misses does no harm
        workers.submit("blanketbench.learners.supervisor:end_shared_process")
    return {name: gather(map(workers.result, parts)) for name, parts in started.items()}
