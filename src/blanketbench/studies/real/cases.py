"""A real table as a case, and which way its arrows are known to point."""

import numpy as np
import pandas as pd

from blanketbench.analysis.prepare import prepare_case
from blanketbench.compare.plan import Comparison, make_plan
from blanketbench.compare.tasks import case_seed
from blanketbench.core.case import Case
from blanketbench.core.locations import STUDIES
from blanketbench.core.reads import watched
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.studies.real import WITH_GRAPH

SACHS_PROTEINS = 11  # the columns after them flag the experiments, which are pooled here


def read(source: str, rows: int, folds: int, probes: int, seed: int) -> list[Comparison]:
    table = watched(STUDIES / f"{'sachs_flags' if source == 'sachs' else source}.csv.gz")
    flags = pd.read_csv(table, nrows=0).columns[SACHS_PROTEINS:] if source == "sachs" else []
    truth = str(watched(STUDIES / f"{source}-truth.csv")) if source in WITH_GRAPH else None
    whole = read_table(str(table), Reading(exclude=list(flags)))
    case = prepare_case(whole, {"truth": truth, "rows": rows}, seed).case
    seed = case_seed(seed, f"real/cases/{source}")
    return [Comparison(case, seed, make_plan(case, folds, probes, seed), {"table": source})]


def known_order(name: str, case: Case) -> np.ndarray:
    """`[a, b]` says that a → b points forwards, and so b → a backwards."""
    if case.truth:
        return case.truth.matrix
    orders = pd.read_csv(watched(STUDIES / "orders.tsv"), sep="\t")
    tiers = orders[orders["table"] == name].set_index("column")["tier"]
    places = tiers.reindex(case.table.names).to_numpy(float)
    return places[:, None] < places
