"""The consensus as a learner, so that what `evaluate` delivers can be scored like any other."""

import numpy as np
import pandas as pd

from blanketbench.core.case import Case
from blanketbench.core.table import Table
from blanketbench.learners.interface import Edges, to_edges
from blanketbench.learners.views import columns_of
from blanketbench.posterior.fit import fit_posterior
from blanketbench.posterior.pag import learn_pag


def consensus(frame: pd.DataFrame, seed: int, case: Case | None = None) -> Edges:
    """`case` stands for the flags: it says if the rows are a series, in groups, or lack a cause."""
    case, rng = case or Case(Table.from_columns(columns_of(frame))), np.random.default_rng(seed)
    posterior = fit_posterior(case, rng)
    graph = learn_pag(posterior).matrix if case.has_hidden else posterior.consensus.graph
    return to_edges(graph, case.learners_table.names)
