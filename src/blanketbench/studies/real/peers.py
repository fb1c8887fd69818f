"""Learners that run once on a table with a known graph, and meet no fold or probe."""

from pathlib import Path
from typing import Any

from blanketbench.analysis.learning import learn as learn_once
from blanketbench.compare.runs import Runs
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.plain import read_plain


def learn(cases: Path, entry: dict[str, Any], timeout: float) -> list[tuple[str, str, Runs]]:
    learner = Entry.of(entry)
    return [
        (one.keys["table"], learner.name, learn_once(learner, one._replace(plan=None), timeout))
        for one in read_plain(cases)
        if one.case.truth
    ]
