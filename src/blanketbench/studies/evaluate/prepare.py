from pathlib import Path
from typing import Any

from blanketbench.analysis.prepare import Prepared, prepare_case
from blanketbench.analysis.storage.cases import write_case
from blanketbench.analysis.storage.description import write_description
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.tables import read_table


def prepared(
    source: str,
    truth: str | None,
    reading: dict[str, Any],
    keys: dict[str, Any],
    knowledge: dict[str, Any],
    rows: int,
    seed: int,
    outcome: str | None,
) -> Prepared:
    read = read_table(source, Reading(**reading), Keys(**keys))
    return prepare_case(read, Path(source).name, truth, knowledge, rows, seed, outcome)


def prepare(case: Path, description: Path, **settings: Any) -> None:
    made = prepared(**settings)
    write_case(made.case, case)
    write_description(made.description, made.case.table.bins.labels, description)
