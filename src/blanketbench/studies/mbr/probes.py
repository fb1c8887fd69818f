from pathlib import Path

from blanketbench.core.tsv import read_tsv
from blanketbench.learners.codes import encode
from blanketbench.scenarios.probes import Probes, make_probes, paper_design


def plant(binned: Path, parents: int, queries: int, seed: int) -> Probes:
    return make_probes(encode(read_tsv(binned)), *paper_design(queries), parents, seed)
