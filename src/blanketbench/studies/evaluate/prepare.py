from pathlib import Path
from typing import Any

from blanketbench.compare.prepare import prepare_case
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.tables import read_table
from blanketbench.studies.evaluate.stored import write_description
from blanketbench.studies.shared.case_file import write_case


def prepare(
    case: Path,
    description: Path,
    source: str,
    truth: str | None,
    reading: dict[str, Any],
    keys: dict[str, Any],
    knowledge: dict[str, Any],
    rows: int,
    seed: int,
) -> None:
    read = read_table(source, Reading(**reading), Keys(**keys))
    prepared, described = prepare_case(read, Path(source).name, truth, knowledge, rows, seed)
    write_case(prepared, case)
    write_description(described, prepared.table.bins.labels, description)
