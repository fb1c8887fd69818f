from pathlib import Path

import numpy as np

from blanketbench.core.tsv import read_tsv
from blanketbench.learners.codes import encode
from blanketbench.scenarios.probes import Probes, make_folds, make_probes, paper_design


def split(binned: Path, folds: int, seed: int) -> dict[str, np.ndarray]:
    return {"trains": make_folds(len(read_tsv(binned)), folds, seed)}


def plant(binned: Path, parents: int, queries: int, seed: int) -> Probes:
    return make_probes(encode(read_tsv(binned)), *paper_design(queries), parents, seed)
