"""Call a user's function in their own environment, which has pandas but not Blanketbench.

python conda_caller.py FILE.py|MODULE FUNCTION ASKED.json ANSWER.json
"""

import importlib
import json
import runpy
import sys
from pathlib import Path
from typing import Any


def main(home: str, name: str, asked: str, answer: str) -> None:
    sys.path[0] = str(Path(home).parent if home.endswith(".py") else Path.cwd())
    import pandas as pd

    columns, levels, seed, options = json.loads(Path(asked).read_bytes())
    kinds = {column: pd.CategoricalDtype(own, is_ordered) for column, own, is_ordered in levels}
    frame = pd.DataFrame(
        {column: pd.Series(cells, dtype=kinds.get(column, kind)) for column, kind, cells in columns}
    )
    names = runpy.run_path(home) if home.endswith(".py") else vars(importlib.import_module(home))
    if isinstance(learner := names[name], type):
        learner, options = learner(**options), {}
    result = learner(frame, seed, **options)
    plain = result.to_dict("split") if isinstance(result, pd.DataFrame) else _edges(result)
    Path(answer).write_text(json.dumps(plain, default=lambda number: number.item()))


def _edges(result: Any) -> list[list[Any]]:
    if not isinstance(result, (list, tuple, set)):
        sys.exit("in a conda environment, a learner returns a list of edges or a data frame")
    return [list(edge) for edge in result]


if __name__ == "__main__":
    main(*sys.argv[1:])
