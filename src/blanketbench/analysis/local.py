"""Run a comparison's tasks on this machine's workers. Snakemake's rules run the same ones."""

import logging
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

from tqdm import tqdm

from blanketbench.analysis.prepare import Prepared
from blanketbench.compare.budget import BUDGETS
from blanketbench.compare.runs import Runs, gather
from blanketbench.compare.tasks import USERS_CASE, Task, case_seed, split_runs
from blanketbench.core.case import AllRows, Case
from blanketbench.core.knowledge import Knowledge
from blanketbench.effects.results import Question
from blanketbench.learners.availability import is_installed
from blanketbench.learners.catalogue import code_of, ranker_settings
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.fingerprint import code_fingerprint, forget_files
from blanketbench.pipeline.progress_bar import LOOK
from blanketbench.pipeline.workers import Workers
from blanketbench.posterior.posterior import Posterior
from blanketbench.report.findings import Answers, Findings

TASKS = "blanketbench.compare"
log = logging.getLogger("blanketbench")


class LocalRun:
    def __init__(
        self, case: Case, config: dict[str, Any], cores: int | None, folder: Path | None
    ) -> None:
        """`config` is resolved. `folder` keeps the cache and the learners' logs."""
        self.case, self.config, self.settings = case, config, config["evaluate"]
        self.informed = case._replace(truth=None, further=None)
        self.uninformed = self.informed._replace(knowledge=Knowledge())
        self.seed = case_seed(config["seed"], USERS_CASE)
        self.workers = Workers(cores, folder and folder.absolute() / "cache")
        self.logs = folder and folder.absolute() / "work" / "logs" / USERS_CASE / "runs"

    def findings(
        self, entries: list[Entry], prepared: Prepared, asked: Answers, given: dict
    ) -> Findings:
        forget_files()
        if self.logs:
            self.logs.mkdir(parents=True, exist_ok=True)
        tasks = split_runs(self.settings["folds"], self.settings["probes"])
        total = len(entries) * len(tasks) + 1
        try:
            self._compile()
            with tqdm(total=total, bar_format=LOOK, smoothing=0, leave=False, disable=None) as bar:
                self.plan = self._submit(
                    "plan:make_plan",
                    self.uninformed,
                    self.settings["folds"],
                    self.settings["probes"],
                    self.seed,
                    BUDGETS[self.settings["budget"]].probed_rows,
                ).result()
                runs = self._run_learners(entries, tasks, bar)
                # This frees memory. A worker that it misses does no harm.
                for _ in range(self.workers.cores):
                    self.workers.start("blanketbench.learners.supervisor:end_shared_process")
                resamples = self.config["resamples"]
                scoring = self.case, self.plan, entries, runs, resamples, self.seed
                advice = self._submit("scoring:score_learners", *scoring, cores=self.workers.cores)
                rankings = self._choose_ranker()
                answers = self._answer(advice.result().posterior, prepared.all_rows, asked)
                found = advice.result(), rankings.result(), answers, given, prepared.all_rows
                return Findings(self.case, prepared.description, entries, runs, *found)
        except BaseException:
            self.workers.stop()  # or they would go on with what is queued
            raise

    def _compile(self) -> None:
        columns = len(self.case.learners_table.columns)
        if missing := self.workers.start(f"{TASKS}.compiling:missing_kernels", columns).result():
            log.info("Compiling for this machine, which takes up to a minute and is done once.")
            started = [
                self.workers.start(f"{TASKS}.compiling:{name}", *rest) for name, *rest in missing
            ]
            for future in tqdm(started, bar_format=LOOK, leave=False, disable=None):
                future.result()

    def _run_learners(self, entries: list[Entry], tasks: list[Task], bar: tqdm) -> dict[str, Runs]:
        started = {entry.name: [self._start(entry, tasks[0])] for entry in entries}
        waiting: dict[Future, Entry] = {started[entry.name][0]: entry for entry in entries}
        while waiting:
            for future in wait(waiting, timeout=1, return_when=FIRST_COMPLETED).done:
                if not (entry := waiting.pop(future, None)):  # an earlier part has just failed
                    continue
                parts = started[entry.name]
                if not future.result().ok:
                    for later in parts[parts.index(future) + 1 :]:
                        later.cancel()
                        waiting.pop(later, None)
                elif future is parts[0]:
                    parts += [self._start(entry, task) for task in tasks[1:]]
                    waiting |= dict.fromkeys(parts[1:], entry)
                bar.update()
            bar.refresh()
        return {name: gather(part.result() for part in parts) for name, parts in started.items()}

    def _start(self, entry: Entry, task: Task) -> Future:
        # A learner gets only what it uses, so that a change to the rest does not rerun it.
        case = self.informed if entry.honours_knowledge else self.uninformed
        is_in_a_file = not (entry.is_built_in or entry.pickled)
        code = code_fingerprint(*code_of(entry)) if is_in_a_file else str(is_installed(entry.needs))
        log_file = self.logs and self.logs / f"{entry.name}.log"
        arguments = entry, case, self.plan, task, self.seed, self.config["timeout"]
        return self._submit(
            "worker:run_task", *arguments, code=code, log=log_file, shares_process=entry.is_built_in
        )

    def _choose_ranker(self) -> Future:
        table, count = self.case.learners_table.present, self.settings["ranker_probes"]
        rankers = {name: ranker_settings(self.config, name) for name in self.settings["rankers"]}
        probed = {
            name: self._submit("rankers:probe_ranker", table, ranker, count, self.seed)
            for name, ranker in rankers.items()
        }
        scores = {name: future.result() for name, future in probed.items()}
        resamples, seed = self.config["resamples"], self.config["seed"]
        return self._submit("rankers:choose_ranker", table, rankers, scores, resamples, seed)

    def _answer(self, posterior: Posterior, rows: AllRows, asked: Answers) -> Answers:
        if asked.question == Question():
            return asked
        arguments = posterior, rows if asked.question.outcome else None, asked, self.seed
        return self.workers.submit("blanketbench.analysis.answer:answer", *arguments).result()

    def _submit(self, function: str, *arguments: Any, **keywords: Any) -> Future:
        return self.workers.submit(f"{TASKS}.{function}", *arguments, **keywords)
