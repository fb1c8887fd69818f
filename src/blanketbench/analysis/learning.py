"""The tasks that run a learner. They import no more than that needs, so little can rerun them."""

from pathlib import Path

from blanketbench.compare.plan import Comparison
from blanketbench.compare.runs import Runs, gather
from blanketbench.compare.tasks import Task
from blanketbench.compare.worker import run_task
from blanketbench.core.knowledge import Knowledge
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.cache import cached


def learn_task(
    entry: Entry, comparison: Comparison, task: Task, timeout: float, log: Path | None = None
) -> Runs:
    # A learner gets only what it uses, so that a change to the rest does not rerun it.
    knowledge = comparison.case.knowledge if entry.honours_knowledge else Knowledge()
    case = comparison.case._replace(truth=None, further=None, knowledge=knowledge)
    plan = None if task.whole else comparison.plan
    arguments = entry._replace(name=""), case, plan, task, comparison.seed, timeout
    return cached(run_task, *arguments, log=log, shares_process=entry.is_built_in)


def learn(entry: Entry, comparison: Comparison, timeout: float) -> Runs:
    return gather(learn_task(entry, comparison, task, timeout) for task in comparison.tasks)
