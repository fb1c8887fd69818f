from pathlib import Path
from typing import Any

from blanketbench.analysis import concluding  # noqa: F401  (its code is a part of this job's key)
from blanketbench.analysis.findings import conclude
from blanketbench.analysis.prepare import Prepared
from blanketbench.analysis.question import read_question
from blanketbench.analysis.study import Study
from blanketbench.compare.runs import gather
from blanketbench.core.locations import TEMPLATES
from blanketbench.core.option import part_of
from blanketbench.core.reads import watched
from blanketbench.effects.question import Question
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.plain import read_plain
from blanketbench.pipeline.workers import Workers


def write(
    prepared: Path,
    comparison: Path,
    parts: list[Path],
    entries: list[dict[str, Any]],
    rankers: dict[str, Any],
    names: list[str],
    config: dict[str, Any],
) -> dict[str, Any]:
    """`names` are those of the files in a saved study."""
    for path in filter(None, (TEMPLATES, config["evaluate"]["dag"])):
        watched(path)
    table, learners = Prepared(*read_plain(prepared)), list(map(Entry.of, entries))
    runs = {
        entry.name: gather(read_plain(path) for path in parts if path.parent.name == entry.name)
        for entry in learners
    }
    asked = read_question(part_of(Question, config["evaluate"]), *table)
    found = table, read_plain(comparison), learners, runs, asked, rankers
    study = Study(conclude(Workers(), *found, config["resamples"], config))
    files = study._files()
    return {"verdict": f"{study}\n", "files": [files[name] for name in names]}
