import json
from pathlib import Path
from typing import Any

from blanketbench.compare.prepare import prepare_case
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.studies.shared.case_file import write_case


def prepare(
    case: Path,
    description: Path,
    source: str,
    truth: str | None,
    reading: dict[str, Any],
    knowledge: dict[str, Any],
    rows: int,
    seed: int,
) -> None:
    read = read_table(source, Reading(**reading))
    prepared, described = prepare_case(read, Path(source).name, truth, knowledge, rows, seed)
    write_case(prepared, case)
    content = described._asdict() | {"columns": described.columns.to_dict("records")}
    description.write_text(json.dumps(content | {"labels": prepared.table.bins.labels}))
