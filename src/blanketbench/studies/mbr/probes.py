from pathlib import Path

import numpy as np

from blanketbench.core.tsv import read_tsv
from blanketbench.learners.codes import encode
from blanketbench.scenarios.probes import make_folds, make_probes, paper_design


def split(binned: Path, folds: Path, count: int, seed: int) -> None:
    np.save(folds, make_folds(len(read_tsv(binned)), count, seed))


def plant(binned: Path, probes: Path, parents: int, queries: int, seed: int) -> None:
    made = make_probes(encode(read_tsv(binned)), *paper_design(queries), parents, seed)
    np.savez_compressed(probes, **made._asdict())
