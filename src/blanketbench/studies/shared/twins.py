from pathlib import Path

import numpy as np

from blanketbench.analysis.storage.cases import read_case
from blanketbench.compare.twins import make_twins
from blanketbench.core.seeds import derive_rng


def draw(case: Path, twins: Path, count: int, seed: int) -> None:
    made = make_twins(read_case(case), count, derive_rng(seed, "twins"))
    np.savez_compressed(twins, **made._asdict())
