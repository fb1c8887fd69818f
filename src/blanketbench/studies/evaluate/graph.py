from pathlib import Path

from blanketbench.compare.advice import Learned
from blanketbench.compare.graph import learn_graph
from blanketbench.pipeline.cache import cached
from blanketbench.pipeline.plain import read_plain


def learn(comparison: Path) -> Learned:
    stored = read_plain(comparison)
    return cached(learn_graph, stored.case, stored.seed)
