from collections.abc import Sequence
from pathlib import Path
from typing import Any

from blanketbench.analysis.storage.advice import write_advice
from blanketbench.analysis.storage.cases import read_case
from blanketbench.analysis.storage.runs import read_runs
from blanketbench.compare.scoring import score_learners
from blanketbench.learners.entry import Entry
from blanketbench.studies.shared.plan import read_plan


def score(
    case: Path,
    folds: Path,
    probes: Path,
    runs: list[Path],
    entries: list[dict[str, Any]],
    knowledge: dict[str, Any],
    resamples: int,
    seed: int,
    twins: Path | None = None,
    twin_runs: Sequence[Path] = (),
    **outputs: Path,
) -> None:
    learned = {path.stem: read_runs(path) for path in runs}
    for path in twin_runs:
        learned[path.stem] = learned[path.stem]._replace(twins=read_runs(path).twins)
    advice = score_learners(
        read_case(case, knowledge),
        read_plan(folds, probes, twins),
        list(map(Entry.from_json, entries)),
        learned,
        resamples,
        seed,
    )
    write_advice(advice, **outputs)
