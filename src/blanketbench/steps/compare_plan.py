from pathlib import Path

import numpy as np

from blanketbench.data.case import Case
from blanketbench.data.even_probes import continuous_probes, discrete_probes
from blanketbench.data.probes import make_folds


def plan(case: Path, folds: Path, probes: Path, fold_count: int, count: int, seed: int) -> None:
    table = Case(**np.load(case))
    np.save(folds, make_folds(table.codes.shape[1], fold_count, seed))
    if table.values is None:
        planted = discrete_probes(table.codes, count, seed)
    else:
        planted = continuous_probes(table.values, count, seed)
    np.savez_compressed(probes, **planted._asdict())
