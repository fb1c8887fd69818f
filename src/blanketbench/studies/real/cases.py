"""A real table as a case, and which way its arrows are known to point."""

import sys

import numpy as np

from blanketbench.analysis.prepare import prepare_case
from blanketbench.compare.plan import Comparison, make_plan
from blanketbench.compare.tasks import case_seed
from blanketbench.core.case import Case
from blanketbench.core.graph import arrows
from blanketbench.core.reads import unsettle
from blanketbench.reading.downloads import UnavailableError
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.scenarios.real_tables import real_table, tiers_of


def read(source: str, rows: int, folds: int, probes: int, seed: int) -> list[Comparison]:
    """A table that cannot be had gives no case, and is tried again by the next run."""
    try:
        frame, edges = real_table(source)
    except UnavailableError as error:
        print(f"The study goes on without {source}: {error}", file=sys.stderr)
        unsettle("it could not be downloaded")
        return []
    case = prepare_case(read_table(frame, Reading()), {"truth": edges, "rows": rows}, seed).case
    seed = case_seed(seed, f"real/cases/{source}")
    return [Comparison(case, seed, make_plan(case, folds, probes, seed), {"table": source})]


def known_order(name: str, case: Case) -> np.ndarray:
    """`[a, b]` says that a → b points forwards, and so b → a backwards."""
    if case.truth:
        return arrows(case.truth.matrix)
    places = tiers_of(name).reindex(case.table.names).to_numpy(float)
    return places[:, None] < places
