"""A user's table's description.json and answers.json."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.answers.answers import Answers, Question, Roles
from blanketbench.checks.warning import TableWarning
from blanketbench.compare.findings import Description
from blanketbench.graph import Graph
from blanketbench.reading.graphs.drawn import Drawn, Stated


def write_description(description: Description, labels: list[list[str]], path: Path) -> None:
    content = description._asdict() | {"columns": description.columns.to_dict("records")}
    path.write_text(json.dumps(content | {"labels": labels}))


def read_description(path: Path) -> Description:
    stored = json.loads(path.read_bytes())
    warnings = [TableWarning(*own) for own in stored.get("warnings", [])]  # format 1 has none
    return Description(stored["title"], stored["notes"], pd.DataFrame(stored["columns"]), warnings)


def read_labels(path: Path) -> list[list[str]]:
    """Of the bins. Format 1 has them only here."""
    return json.loads(path.read_bytes())["labels"]


def write_answers(answers: Answers, notes: list[str], path: Path) -> None:
    def plain(value: Any) -> Any:
        return value.marks.tolist() if isinstance(value, Graph) else value.to_dict("list")

    path.write_text(json.dumps(answers._asdict() | {"notes": notes}, default=plain))


def read_answers(path: Path, names: list[str]) -> tuple[Answers, list[str]]:
    stored = json.loads(path.read_bytes())
    question = Question(*stored["question"])
    if question.dag:
        edges, nodes, unmeasured = question.dag
        question = question._replace(dag=Drawn([Stated(*own) for own in edges], nodes, unmeasured))
    effects, check = (stored[name] and pd.DataFrame(stored[name]) for name in ("effects", "check"))
    roles = stored["roles"] and Roles(*stored["roles"])
    pag = stored["pag"] and Graph(names, np.array(stored["pag"], np.int8))
    return Answers(
        question, effects, stored["scale"], roles, check, pag, stored["omitted"]
    ), stored["notes"]
