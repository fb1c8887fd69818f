from pathlib import Path
from typing import Any

from blanketbench.answers.answer import answer as find_answers
from blanketbench.answers.answers import Answers, Question
from blanketbench.answers.question import read_question
from blanketbench.studies.evaluate.stored import read_description, write_answers
from blanketbench.studies.shared.advice_file import read_advice
from blanketbench.studies.shared.case_file import read_case


def answer(
    case: Path,
    description: Path,
    advice: list[Path],
    answers: Path,
    asked: dict[str, Any],
    knowledge: dict[str, Any],
    seed: int,
) -> None:
    given = read_case(case, knowledge)
    question, notes = read_question(asked, given, read_description(description))
    found = Answers()
    if question != Question():
        found = find_answers(given, read_advice(advice[0].parent).consensus, question, seed)
    write_answers(found, notes, answers)
