from pathlib import Path
from typing import Any

# `conclude` calls these by name. Imported here, their code is a part of this job's key.
import blanketbench.analysis.answer
import blanketbench.compare.scoring  # noqa: F401
from blanketbench.analysis.findings import Request, answer_question, conclude
from blanketbench.analysis.prepare import Prepared
from blanketbench.analysis.question import read_question
from blanketbench.analysis.study import Study
from blanketbench.core.locations import TEMPLATES
from blanketbench.core.option import part_of
from blanketbench.core.reads import watched
from blanketbench.effects.question import Question
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.plain import read_plain
from blanketbench.pipeline.workers import Workers
from blanketbench.report.sharing.findings import shared
from blanketbench.report.summary import summarise
from blanketbench.studies.evaluate.screen import gathered


def write(
    prepared: Path,
    comparison: Path,
    graph: Path,
    parts: list[Path],
    entries: list[dict],
    config: dict,
) -> dict[str, Any]:
    for path in filter(None, (TEMPLATES, config["evaluate"]["dag"])):
        watched(path)
    table, learners = Prepared(*read_plain(prepared)), list(map(Entry.of, entries))
    asked = read_question(part_of(Question, config["evaluate"]), *table)
    request = Request(table, read_plain(comparison), learners, asked, config)
    answers = answer_question(workers := Workers(), request, learned := read_plain(graph))
    study = Study(conclude(workers, request, learned, answers, gathered(parts, learners)))
    return {
        "verdict": f"{summarise(shared(study._findings))}\n",
        "ignoring": "*\n",
        "files": list(study._files().values()),
    }
