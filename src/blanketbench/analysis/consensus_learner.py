"""The consensus as a learner, so that what `evaluate` delivers can be scored like any other."""

import numpy as np
import pandas as pd

from blanketbench.compare.budget import spend
from blanketbench.core.case import Case
from blanketbench.core.equivalence import to_dag
from blanketbench.core.graph import without_cycles
from blanketbench.core.table import Table
from blanketbench.learners.catalogue import Catalogue
from blanketbench.learners.interface import Edges, learn_unchecked, load_learner, to_edges
from blanketbench.learners.views import columns_of, frame_of
from blanketbench.pipeline.config import resolve_config
from blanketbench.posterior.fit import fit_posterior
from blanketbench.posterior.pag import learn_pag


def consensus(frame: pd.DataFrame, seed: int, case: Case | None = None) -> Edges:
    """With the `quick` budget's learners. Their folds and probes have no part in a consensus.

    `case` stands for the flags: it says whether the rows are a series, in groups, or lack a cause.
    """
    case, rng = case or Case(Table.from_columns(columns_of(frame))), np.random.default_rng(seed)
    table, proposals = case.learners_table, []
    entries = Catalogue(resolve_config({})).select(spend("quick", table.present, {})["learners"])
    for entry in (entry for entry in entries if entry.takes_seed):
        told = {"knowledge": case.known} if entry.honours_knowledge and table.given else {}
        learner = load_learner(entry.function, {**entry.options, **told})
        graph = learn_unchecked(learner, frame_of(table, entry.view), seed)
        proposals.append(to_dag(without_cycles(graph)))
    posterior = fit_posterior(case, proposals, rng)
    graph = learn_pag(posterior).matrix if case.has_hidden else posterior.consensus.graph
    return to_edges(graph, table.names)
