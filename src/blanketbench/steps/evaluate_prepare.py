import json
from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.data.case import Case
from blanketbench.data.reading.options import Reading
from blanketbench.data.reading.study import read_study
from blanketbench.seeds import derive_rng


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
    """Rows are shuffled, so that the first few are a random sample for whatever needs fewer."""
    table, true_graph = read_study(source, Reading(**reading), truth, knowledge)
    total = table.codes.shape[1]
    kept = derive_rng(seed, "rows").permutation(total)[:rows]
    values = None if table.values is None else table.values[:, kept]
    np.savez(case, **Case(np.array(table.names), table.codes[:, kept], values, true_graph).arrays())
    sampled = [f"A random {rows:,} of the {total:,} rows were used."] * (total > rows)
    content = {"title": Path(source).name, "notes": table.notes + sampled, "labels": table.labels}
    description.write_text(json.dumps(content | {"columns": table.columns.to_dict("records")}))
