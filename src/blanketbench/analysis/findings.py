"""From the learners' runs to all that a study finds, on local workers or within one job."""

from collections.abc import Mapping
from typing import Any

from blanketbench.analysis.prepare import Prepared
from blanketbench.compare.plan import Comparison
from blanketbench.compare.runs import Runs
from blanketbench.effects.question import Question
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.workers import Workers
from blanketbench.report.findings import Answers, Findings

TASKS = "blanketbench.analysis.concluding"


def conclude(
    workers: Workers,
    prepared: Prepared,
    comparison: Comparison,
    entries: list[Entry],
    runs: dict[str, Runs],
    asked: Answers,
    rankers: Mapping[str, dict[str, Any]],
    resamples: int,
    config: dict[str, Any],
) -> Findings:
    """`config` is as little as repeats the study."""
    case, description, rows = prepared
    count, seed = config["evaluate"]["ranker_probes"], config["seed"]
    advising = workers.submit(
        f"{TASKS}:advise", comparison, entries, runs, resamples, workers.cores
    )
    probing = {
        name: workers.submit(f"{TASKS}:probe_ranker", comparison, ranker, count)
        for name, ranker in rankers.items()
    }
    scores = {name: workers.result(future) for name, future in probing.items()}
    rankings = workers.run(f"{TASKS}:choose_ranker", comparison, rankers, scores, resamples, seed)
    advice, answers = workers.result(advising), asked
    if asked.question != Question():
        needed = rows if asked.question.outcome else None
        answers = workers.run(f"{TASKS}:answer", advice.posterior, needed, asked, comparison.seed)
    return Findings(case, description, entries, runs, advice, rankings, answers, config, rows)
