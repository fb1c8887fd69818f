from pathlib import Path

import numpy as np

from blanketbench.analysis.storage.cases import read_case
from blanketbench.compare.plan import Plan, make_plan
from blanketbench.posterior.posterior import Twins
from blanketbench.scenarios.probes import Probes


def plan(
    case: Path, folds: Path, probes: Path, fold_count: int, count: int, seed: int, rows: int | None
) -> None:
    made = make_plan(read_case(case), fold_count, count, seed, rows)
    np.save(folds, made.trains)
    np.savez_compressed(probes, **made.probes._asdict())


def read_plan(folds: Path, probes: Path, twins: Path | None = None) -> Plan:
    plan = Plan(np.load(folds), Probes(**np.load(probes)))
    return plan._replace(twins=Twins(**np.load(twins))) if twins else plan
