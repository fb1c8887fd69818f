from pathlib import Path

import numpy as np

from blanketbench.analysis.storage.cases import read_case
from blanketbench.core.seeds import derive_rng
from blanketbench.posterior.fit import fit_posterior
from blanketbench.posterior.twins import draw_twins


def draw(case: Path, twins: Path, count: int, seed: int) -> None:
    rng = derive_rng(seed, "twins")
    made = draw_twins(fit_posterior(read_case(case), [], rng), count, rng)
    np.savez_compressed(twins, **made._asdict())
