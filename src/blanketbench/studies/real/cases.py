"""A real table as a case, and which way its arrows are known to point."""

from pathlib import Path

import numpy as np
import pandas as pd

from blanketbench.analysis.prepare import prepare_case
from blanketbench.analysis.storage.cases import write_case
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.studies.real import WITH_GRAPH

SACHS_PROTEINS = 11  # the columns after them flag the experiments, which are pooled here


def read(
    table: Path, known: Path, case: Path, order: Path, name: str, rows: int, seed: int
) -> None:
    """`order[a, b]` says that a → b points forwards, and so b → a backwards."""
    flags = pd.read_csv(table, nrows=0).columns[SACHS_PROTEINS:] if name == "sachs" else []
    whole, truth = read_table(str(table), Reading(exclude=list(flags))), None
    if name in WITH_GRAPH:
        truth = str(known)
    found = prepare_case(whole, name, truth, {}, rows, seed).case
    write_case(found, case)
    if found.truth:
        np.save(order, found.truth.matrix)
    else:
        tiers = pd.read_csv(known, sep="\t").query("table == @name").set_index("column")["tier"]
        places = tiers.reindex(found.table.names).to_numpy(float)
        np.save(order, places[:, None] < places)
