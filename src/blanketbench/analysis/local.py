"""Share the learners' tasks among this machine's workers. Snakemake has a job for each instead."""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path

from tqdm import tqdm

from blanketbench.compare.plan import Comparison
from blanketbench.compare.runs import Runs, gather
from blanketbench.compare.tasks import Task
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.workers import Workers

LOOK = "{percentage:3.0f}% |{bar}| {n} of {total} tasks, {elapsed} gone, about {remaining} left"
log = logging.getLogger("blanketbench")


def progress_bar(total: int) -> tqdm:
    return tqdm(total=total, bar_format=LOOK, smoothing=0, leave=False, disable=None)


def compile_kernels(workers: Workers, columns: int) -> None:
    if missing := workers.run("blanketbench.compare.compiling:missing_kernels", columns):
        log.info("Compiling for this machine, which takes a minute or so and is done once.")
        started = [
            workers.submit(f"blanketbench.compare.compiling:{name}", *rest)
            for name, *rest in missing
        ]
        for future in tqdm(started, bar_format=LOOK, leave=False, disable=None):
            future.result()


def run_learners(
    workers: Workers,
    entries: list[Entry],
    comparison: Comparison,
    timeout: float,
    logs: Path | None,
    bar: tqdm,
) -> dict[str, Runs]:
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
