"""Run one task of one learner. A failure is a result: it becomes the learner's status."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blanketbench.compare.plan import Plan
from blanketbench.compare.runs import Runs
from blanketbench.compare.tasks import Task
from blanketbench.core.binning import bin_column
from blanketbench.core.case import Case
from blanketbench.core.graph import has_cycle, without_cycles
from blanketbench.core.reads import unsettle
from blanketbench.core.seeds import derive_seed
from blanketbench.core.table import Table
from blanketbench.core.timing import timed
from blanketbench.learners.availability import is_installed
from blanketbench.learners.entry import Entry
from blanketbench.learners.failure import LearnerError
from blanketbench.learners.interface import (
    Learner,
    learn_scored,
    learn_unchecked,
    load_learner,
    loaded,
)
from blanketbench.learners.method import View
from blanketbench.learners.probed import learn_probed
from blanketbench.learners.supervisor import end_shared_process, supervised
from blanketbench.learners.views import frame_of, rows_of
from blanketbench.scenarios.probes import Probes

CYCLE_NOTE = "A fold or probe gave a cycle, whose edges were taken as undirected."
HASTE_NOTE = "It ran out of time, and gave its best graph so far."
PATIENCE = 0.5  # of the timeout, which leaves time for the restart that is under way
WIDE = 65  # columns; up to so many, K2GA's kernel depends on their number
_loaded: set[str] = set()


class Learned(NamedTuple):
    graph: np.ndarray
    seconds: float = np.nan
    scores: np.ndarray | None = None


def run_task(
    entry: Entry,
    case: Case,
    plan: Plan | None,
    task: Task,
    seed: int,
    timeout: float,
    log: Path | None = None,
    shares_process: bool = False,
) -> Runs:
    """Each run has `timeout` seconds, in a process whose crash harms nothing else.

    Tasks that run no code of a user's may share that process, until `end_shared_process`.
    """
    if entry.needs and not is_installed(entry.needs):
        return Runs("not-installed", f"install it with: {entry.needs.install}")
    if entry.needs_measurements and not any(c.is_measurement for c in case.table.columns):
        return Runs("not-applicable", "it needs a table of continuous columns")
    if entry.needs_time and not case.table.lags:
        return Runs("not-applicable", "it needs a time series")
    _preload(entry, len(case.learners_table.columns))
    patience = PATIENCE * timeout if entry.can_stop_early else np.inf
    if entry.can_stop_early:
        entry = entry._replace(options={**entry.options, "seconds": patience})
    produce = partial(_learn, entry, case, plan, task, seed)
    try:
        if entry.is_control:  # it cannot fail, and is not worth a process
            learned = list(produce())
        else:
            learned = list(supervised(produce, timeout, log, shares_process))
    except LearnerError as error:
        if re.search(r"MemoryError|status -\d|ModuleNotFoundError", error.detail):
            unsettle("it was killed, or lacked memory or a module")
        return Runs(error.status, error.detail)
    cyclic = [has_cycle(run.graph) for run in learned]
    graphs = (
        without_cycles(run.graph) if has_one else run.graph
        for run, has_one in zip(learned, cyclic, strict=True)
    )
    times = [run.seconds for run in learned if not np.isnan(run.seconds)]
    return Runs(
        detail=HASTE_NOTE if max(times, default=0) > patience else CYCLE_NOTE * any(cyclic),
        seconds=min(times, default=np.nan),
        whole=next(graphs) if task.whole else None,
        folds={fold: next(graphs) for fold in task.folds},
        probed={probe: next(graphs) for probe in task.probes},
        twins=list(graphs),
        scores=learned[0].scores,
    )


def _learn(entry: Entry, case: Case, plan: Plan | None, task: Task, seed: int) -> Iterator[Learned]:
    told: dict[str, Any] = {"case": case} if entry.takes_case else {}
    informed = entry.honours_knowledge and any(case.known)
    with loaded(entry, **{"knowledge": case.known} if informed else told) as learner:
        # Probes measure the learner itself, and the knowledge says nothing of them.
        plain = load_learner(entry.function, entry.options) if informed else learner
        yield from _each_run(learner, plain, entry, case, plan, task, seed)


def _each_run(
    learner: Learner,
    plain: Learner,
    entry: Entry,
    case: Case,
    plan: Plan | None,
    task: Task,
    seed: int,
) -> Iterator[Learned]:
    table = case.learners_table
    frame, usable = frame_of(table, entry.view), rows_of(table, entry.view)
    if task.whole:
        training = frame[usable].reset_index(drop=True)
        found, seconds = timed(
            partial(learn_scored, learner, training, derive_seed(seed, "fit", 0))
        )
        yield Learned(_forward(found.graph, table), seconds, found.scores)
    if plan is None:
        return
    for fold in task.folds:
        training = frame[usable & plan.trains[fold]].reset_index(drop=True)
        own_seed = derive_seed(seed, "fit", fold + 1)
        graph, seconds = timed(partial(learn_unchecked, learner, training, own_seed))
        yield Learned(_forward(graph, table), seconds)
    if task.probes:
        probes = _binned(plan.probes, table.present) if entry.view == View.BINS else plan.probes
        planted_rows = probes.values.shape[1]
        for (graph,) in learn_probed(
            plain,
            frame[table.present.names][:planted_rows],
            probes,
            {probe: [0] for probe in task.probes},
            usable[:planted_rows],
            fold=0,
            seed=seed,
            learn=learn_unchecked,
        ):
            yield Learned(graph)
    for twin, donors in enumerate(plan.twins.twin_donors[: task.twins]):
        training = frame_of(table.recombined(donors), entry.view)[usable].reset_index(drop=True)
        yield Learned(learn_unchecked(learner, training, derive_seed(seed, "twin", twin)))


def _forward(graph: np.ndarray, table: Table) -> np.ndarray:
    """Whatever a learner knows of time, links lead out of the past and never into it."""
    present = len(graph) - len(table.given)
    graph[present:] |= graph.T[present:]
    graph[:, present:] = False
    return graph


def _preload(entry: Entry, columns: int) -> None:
    """Import and compile a built-in learner once, and not in each task's own process."""
    if not entry.is_built_in or entry.function in _loaded:
        return
    _loaded.add(entry.function)
    if not entry.is_control:
        end_shared_process()  # a new one inherits what is loaded here
    try:
        learner = load_learner(entry.function, entry.options)
    except ImportError:  # the task meets it again, and reports it
        return
    if entry.is_compiled:
        rng = np.random.default_rng(0)
        width = min(columns, WIDE) if entry.view == View.BINS else 3
        sample = pd.DataFrame(rng.integers(2, size=(12, width))).add_prefix("x")
        if entry.view == View.AS_IS:  # numbers and gaps have kernels of their own
            sample = sample.assign(d=rng.random(12)).astype({"x0": "category"}).shift()
        learner(sample, 0)


def _binned(probes: Probes, table: Table) -> Probes:
    if probes.values.dtype.kind != "f":
        return probes
    bins = int(np.median(table.bins.codes.max(axis=1))) + 1
    return probes._replace(values=np.array([bin_column(v, bins)[0] for v in probes.values]))
