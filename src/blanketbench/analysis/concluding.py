"""The tasks that follow the learners'. Each imports its own code, which is slow to load."""

from typing import Any

import pandas as pd

from blanketbench.compare import rankers
from blanketbench.compare.advice import Advice
from blanketbench.compare.plan import Comparison
from blanketbench.compare.runs import Runs
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.cache import cached


def advise(
    comparison: Comparison,
    entries: list[Entry],
    runs: dict[str, Runs],
    resamples: int,
    cores: int = 1,
) -> Advice:
    from blanketbench.compare.scoring import score_learners

    case, seed, plan, _ = comparison
    return cached(score_learners, case, plan, entries, runs, resamples, seed, cores=cores)


def probe_ranker(comparison: Comparison, ranker: dict[str, Any], count: int) -> pd.DataFrame:
    table = comparison.case.learners_table.present
    return cached(rankers.probe_ranker, table, ranker, count, comparison.seed)


def choose_ranker(comparison: Comparison, *settings: Any) -> rankers.Rankings:
    return cached(rankers.choose_ranker, comparison.case.learners_table.present, *settings)


def answer(*arguments: Any) -> Any:
    from blanketbench.analysis import answer as answering

    return cached(answering.answer, *arguments)
