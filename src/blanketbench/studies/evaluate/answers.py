from pathlib import Path
from typing import Any

from blanketbench.analysis.answer import answer as find_answers
from blanketbench.analysis.question import read_question
from blanketbench.analysis.storage.advice import read_advice
from blanketbench.analysis.storage.cases import read_case
from blanketbench.analysis.storage.description import read_description
from blanketbench.analysis.storage.plain import write_plain
from blanketbench.effects.results import Question
from blanketbench.studies.evaluate.prepare import prepared


def answer(
    case: Path,
    description: Path,
    advice: list[Path],
    answers: Path,
    asked: dict[str, Any],
    knowledge: dict[str, Any],
    seed: int,
    table: dict[str, Any] | None,
) -> None:
    """Effects need all the rows, so the `table` is then read again."""
    given = read_case(case, knowledge)
    rows = prepared(**table).all_rows if table else None
    question = read_question(Question(**asked), given, read_description(description), rows)
    posterior = read_advice(advice[0].parent, given).posterior
    write_plain(find_answers(posterior, rows, question, seed), answers)
