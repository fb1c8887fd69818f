"""The steps from a table to all that a study finds, on local workers or within Snakemake's jobs."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any, NamedTuple

import pandas as pd

from blanketbench.analysis.prepare import Prepared
from blanketbench.compare.advice import Advice, Learned, Standing
from blanketbench.compare.plan import Comparison
from blanketbench.compare.rankers import Rankings
from blanketbench.compare.runs import Runs
from blanketbench.effects.question import Question
from blanketbench.learners.catalogue import ranker_settings
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.workers import Workers
from blanketbench.report.findings import Answers, Findings

# By name, so that only a worker loads their code.
LEARN_GRAPH = "blanketbench.compare.graph:learn_graph"
ANSWER = "blanketbench.analysis.answer:answer"
JUDGE = "blanketbench.compare.standing:judge_learners"
SCORE = "blanketbench.compare.scoring:score_learners"
PROBE_RANKER = "blanketbench.compare.rankers:probe_ranker"
CHOOSE_RANKER = "blanketbench.compare.rankers:choose_ranker"


class Request(NamedTuple):
    """All that is settled before a learner runs."""

    prepared: Prepared
    comparison: Comparison
    entries: list[Entry]
    asked: Answers
    config: dict[str, Any]


def graph_findings(
    prepared: Prepared, learned: Learned, answers: Answers, config: dict[str, Any]
) -> Findings:
    """With no comparison of learners."""
    scores = pd.DataFrame(columns=["learner", "status", "recommended", "tied"])
    advice = Advice(scores, pd.DataFrame(), learned.posterior, True, learned.relevance)
    case, description, rows = prepared
    rankings = Rankings(pd.DataFrame(), pd.DataFrame())
    return Findings(case, description, [], {}, advice, rankings, answers, config, rows)


def answer_question(workers: Workers, request: Request, learned: Learned) -> Answers:
    if (question := request.asked.question) == Question():
        return request.asked
    rows, seed = request.prepared.all_rows if question.outcome else None, request.comparison.seed
    return workers.result(workers.cached(ANSWER, learned.posterior, rows, request.asked, seed))


def judge(
    workers: Workers,
    learned: Learned,
    comparison: Comparison,
    entries: list[Entry],
    runs: Mapping[str, Runs],
) -> Standing:
    """By the whole table's graphs and the folds'."""
    assert comparison.plan
    kept = {name: own._replace(probed={}, seconds=0.0, twins=()) for name, own in runs.items()}
    arguments = learned.posterior, comparison.plan.trains, entries, kept
    return workers.result(workers.cached(JUDGE, *arguments, cores=workers.cores))


def conclude(
    workers: Workers,
    request: Request,
    learned: Learned,
    answers: Answers,
    runs: dict[str, Runs],
    standing: Standing | None = None,
) -> Findings:
    """A `standing` from before the probes holds unless a learner has failed on them."""
    (case, description, rows), (_, seed, plan, _), entries, _, config = request
    rankers = {name: ranker_settings(config, name) for name in config["evaluate"]["rankers"]}
    table, resamples = case.learners_table.present, config["resamples"]
    probing: dict[str, Future] = {
        name: workers.cached(PROBE_RANKER, table, ranker, config["evaluate"]["ranker_probes"], seed)
        for name, ranker in rankers.items()
    }
    if not standing or not all(runs[name].ok for name in standing.gains):
        standing = judge(workers, learned, request.comparison, entries, runs)
    scoring = workers.cached(SCORE, case, plan, learned, standing, runs, resamples, seed)
    scores = {name: workers.result(future) for name, future in probing.items()}
    choosing = workers.cached(CHOOSE_RANKER, table, rankers, scores, resamples, config["seed"])
    advice, rankings = workers.result(scoring), workers.result(choosing)
    return Findings(case, description, entries, runs, advice, rankings, answers, config, rows)
