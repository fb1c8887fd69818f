from pathlib import Path
from typing import Any

from blanketbench.analysis.learning import learn_task
from blanketbench.compare.runs import Runs
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.plain import read_plain


def learn(
    comparison: Path,
    part: int,
    entry: dict[str, Any],
    timeout: float,
    whole: list[Path],
    behind: list[Path],
) -> Runs:
    """A learner's failure is stored as its status, and the job succeeds."""
    if not all(read_plain(path).ok for path in whole):
        return Runs("skipped")
    if behind and (why := read_plain(behind[0]).get(entry["name"])):
        return Runs(detail=why)
    stored = read_plain(comparison)
    return learn_task(Entry.of(entry), stored, stored.tasks[part], timeout)
