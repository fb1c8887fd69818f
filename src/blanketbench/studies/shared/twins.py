from pathlib import Path

import numpy as np

from blanketbench.compare.twins import make_twins
from blanketbench.seeds import derive_rng
from blanketbench.studies.shared.case_file import read_case


def draw(case: Path, twins: Path, count: int, seed: int) -> None:
    made = make_twins(read_case(case), count, derive_rng(seed, "twins"))
    np.savez_compressed(twins, **made._asdict())
