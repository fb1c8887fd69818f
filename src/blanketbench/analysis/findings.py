"""From the learners' runs to all that a study finds, on local workers or within one job."""

from typing import Any, NamedTuple

from blanketbench.analysis.prepare import Prepared
from blanketbench.compare.plan import Comparison
from blanketbench.compare.runs import Runs
from blanketbench.effects.question import Question
from blanketbench.learners.catalogue import ranker_settings
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.workers import Workers
from blanketbench.report.findings import Answers, Findings

# By name, so that only a worker loads their code.
SCORE = "blanketbench.compare.scoring:score_learners"
PROBE_RANKER = "blanketbench.compare.rankers:probe_ranker"
CHOOSE_RANKER = "blanketbench.compare.rankers:choose_ranker"
ANSWER = "blanketbench.analysis.answer:answer"


class Request(NamedTuple):
    """All that is settled before a learner runs."""

    prepared: Prepared
    comparison: Comparison
    entries: list[Entry]
    asked: Answers
    config: dict[str, Any]


def conclude(workers: Workers, request: Request, runs: dict[str, Runs]) -> Findings:
    (case, description, rows), (_, seed, plan, _), entries, answers, config = request
    rankers = {name: ranker_settings(config, name) for name in config["evaluate"]["rankers"]}
    table, resamples = case.learners_table.present, config["resamples"]
    scoring = workers.cached(SCORE, case, plan, entries, runs, resamples, seed, cores=workers.cores)
    probing = {
        name: workers.cached(PROBE_RANKER, table, ranker, config["evaluate"]["ranker_probes"], seed)
        for name, ranker in rankers.items()
    }
    scores = {name: workers.result(future) for name, future in probing.items()}
    choosing = workers.cached(CHOOSE_RANKER, table, rankers, scores, resamples, config["seed"])
    advice = workers.result(scoring)
    if answers.question != Question():
        needed = rows if answers.question.outcome else None
        answers = workers.result(workers.cached(ANSWER, advice.posterior, needed, answers, seed))
    rankings = workers.result(choosing)
    return Findings(case, description, entries, runs, advice, rankings, answers, config, rows)
