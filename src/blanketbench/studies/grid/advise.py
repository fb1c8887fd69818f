"""What each measure says of the learners, without the true graph."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.analysis.learning import learn_task
from blanketbench.compare.graph import learn_graph
from blanketbench.compare.plan import Comparison
from blanketbench.compare.runs import Runs
from blanketbench.compare.scoring import score_learners
from blanketbench.compare.standing import judge_learners
from blanketbench.compare.tasks import Task
from blanketbench.core.case import Case
from blanketbench.core.seeds import derive_rng
from blanketbench.learners.entry import Entry
from blanketbench.measures.compatibility import compatibility
from blanketbench.pipeline.cache import cached
from blanketbench.pipeline.plain import read_plain
from blanketbench.posterior.twins import twins_of

KEPT_SHARE = 2 / 3  # of the columns, in a subset


def advise(
    cases: Path,
    runs: list[Path],
    entries: list[dict[str, Any]],
    twins: int,
    subsets: int,
    resamples: int,
    timeout: float,
) -> dict[str, Any]:
    """Each case's runs and advice. Among the measures, `recommended` is one more learner."""
    learners, found = list(map(Entry.of, entries)), []
    for comparison, *of_case in zip(read_plain(cases), *map(read_plain, runs), strict=True):
        learned = {entry.name: run for entry, run in zip(learners, of_case, strict=True)}
        able = [entry for entry in learners if learned[entry.name].ok and not entry.is_control]
        if twins:
            drawn = cached(twins_of, comparison.case, twins, comparison.seed)
            comparison = comparison._replace(plan=comparison.plan._replace(twins=drawn))
            for entry in able:
                on_twins = learn_task(entry, comparison, Task(twins=twins), timeout).twins
                learned[entry.name] = learned[entry.name]._replace(twins=on_twins)
        case, seed, plan, _ = comparison
        graph = cached(learn_graph, case, seed)
        standing = cached(judge_learners, graph.posterior, plan.trains, learners, learned)
        advice = score_learners(case, plan, graph, standing, learned, resamples, seed)
        if subsets:
            means = {
                e.name: _agreement(e, comparison, learned[e.name], subsets, timeout) for e in able
            }
            advice.scores["self_compatibility"] = advice.scores["learner"].map(means)
        found.append(
            (
                comparison._replace(plan=None),
                learned,
                advice._replace(scores=advice.scores.round(6)),
            )
        )
    if not found:
        return {"advice": found, "measures": pd.DataFrame(columns=["learner"])}
    scores = pd.concat(one.scores.assign(**keys) for (*_, keys), _, one in found)
    chosen = scores[scores["recommended"]].assign(learner="recommended")
    return {"advice": found, "measures": pd.concat([scores, chosen])}


def _agreement(
    entry: Entry, comparison: Comparison, whole: Runs, count: int, timeout: float
) -> float:
    """Of its graphs on subsets of the columns with that on all. Every learner meets the same."""
    table, seed, found = comparison.case.table, comparison.seed, []
    for subset in range(count):
        order = derive_rng(seed, "subset", subset).permutation(len(table.columns))
        kept = np.sort(order[: round(KEPT_SHARE * len(order))])
        fewer = Comparison(Case(table.select(kept)), seed)
        part = learn_task(entry, fewer, Task(whole=True), timeout)
        found.append(compatibility(whole.graph, part.graph, kept) if part.ok else np.nan)
    return pd.Series(found).round(6).mean()
