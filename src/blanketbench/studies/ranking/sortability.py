import json
from pathlib import Path

import numpy as np
import pandas as pd

from blanketbench.core.tsv import write_tsv
from blanketbench.measures import sortability as measure


def tabulate(systems: list[Path], sortability: Path) -> None:
    rows = []
    for stored in map(np.load, systems):
        values, graph = stored["values"], stored["graph"]
        by_variance = measure.sortability(values.var(axis=0), graph)
        by_fit = measure.sortability(measure.explained_variance(values), graph)
        rows.append(json.loads(str(stored["keys"])) | {"variance": by_variance, "r2": by_fit})
    cells = pd.DataFrame(rows).groupby(["system", "variables", "noise"], as_index=False, sort=False)
    write_tsv(cells[["variance", "r2"]].mean(), sortability)
