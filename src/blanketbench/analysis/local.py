"""Share a study's tasks among this machine's workers. Snakemake has a job for each instead."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path

from tqdm import tqdm

from blanketbench.analysis.findings import (
    LEARN_GRAPH,
    Request,
    answer_question,
    conclude,
    graph_findings,
    judge,
)
from blanketbench.compare.advice import Learned, Standing
from blanketbench.compare.budget import spares_probes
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


def find(
    request: Request, cores: int | None, work: Path | None, announce: Callable[[Findings], None]
) -> Findings:
    """`work` is where Snakemake would work too, so that either finds what the other has made.

    `announce` gets the graph and the answer before the learners are compared.
    """
    if logs := work and work / "logs" / USERS_CASE / "runs":
        logs.mkdir(parents=True, exist_ok=True)
    case, seed, *_ = request.comparison
    with local_workers(cores, work and work / CACHE) as workers:
        _compile(workers, len(case.learners_table.columns))
        learned = workers.result(workers.cached(LEARN_GRAPH, case, seed, cores=workers.cores))
        answers = answer_question(workers, request, learned)
        if learned.posterior.has_sure_link:  # or the folds may yet find that nothing is linked
            announce(graph_findings(request.prepared, learned, answers, request.config))
        total = len(request.entries) * len(request.comparison.tasks) + 1
        with tqdm(total=total, bar_format=LOOK, smoothing=0, leave=False, disable=None) as bar:
            runs, standing = _run_learners(_Running(workers, request, logs, bar), learned)
            for _ in range(workers.cores):  # this frees memory; a missed worker does no harm
                workers.submit("blanketbench.learners.supervisor:end_shared_process")
            findings = conclude(workers, request, learned, answers, runs, standing)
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


class _Running:
    """Each learner's tasks so far, in the order that they were planned."""

    def __init__(self, workers: Workers, request: Request, logs: Path | None, bar: tqdm) -> None:
        self.workers, self.request, self.logs, self.bar = workers, request, logs, bar
        self.parts: dict[str, list[Future]] = {entry.name: [] for entry in request.entries}
        self.waiting: dict[Future, Entry] = {}

    def run(
        self, entries: Sequence[Entry], first: Sequence[Task], then: Sequence[Task]
    ) -> dict[str, Runs]:
        """`then` starts once a learner's very first task has succeeded. Returns all the runs."""
        for entry in entries:
            self._start(entry, first)
        while self.waiting:
            for future in wait(self.waiting, timeout=1, return_when=FIRST_COMPLETED).done:
                if future in self.waiting:  # unless an earlier part has just failed
                    self._end(future, then)
            self.bar.refresh()
        return {name: gather(map(self.workers.result, own)) for name, own in self.parts.items()}

    def _start(self, entry: Entry, tasks: Sequence[Task]) -> None:
        comparison, timeout = self.request.comparison, self.request.config["timeout"]
        for task in tasks:
            arguments = (
                entry,
                comparison,
                task,
                timeout,
                self.logs and self.logs / f"{entry.name}.log",
            )
            future = self.workers.submit("blanketbench.analysis.learning:learn_task", *arguments)
            self.parts[entry.name].append(future)
            self.waiting[future] = entry

    def _end(self, future: Future, then: Sequence[Task]) -> None:
        parts = self.parts[(entry := self.waiting.pop(future)).name]
        if not self.workers.result(future).ok:
            for later in parts[parts.index(future) + 1 :]:
                later.cancel()
                self.waiting.pop(later, None)
        elif future is parts[0]:
            self._start(entry, then)
        self.bar.update()


def _run_learners(running: _Running, learned: Learned) -> tuple[dict[str, Runs], Standing | None]:
    _, comparison, entries, _, config = running.request
    whole, *others = comparison.tasks
    if not spares_probes(config["evaluate"]["budget"], comparison.case.table):
        return running.run(entries, [whole], others), None
    runs = running.run(entries, [whole], [task for task in others if task.folds])
    standing = judge(running.workers, learned, comparison, entries, runs)
    left = [e for e in entries if runs[e.name].ok and e.name not in standing.behind]
    probes = [task for task in others if task.probes]
    running.bar.update(len(probes) * (len(entries) - len(left)))
    runs = running.run(left, probes, [])
    spared = {name: gather([runs[name], Runs(detail=why)]) for name, why in standing.behind.items()}
    return runs | spared, standing
