"""The consensus as a learner, so that what `evaluate` delivers can be scored like any other."""

import numpy as np
import pandas as pd

from blanketbench.compare.budget import spend
from blanketbench.compare.consensus import build_consensus, model_of
from blanketbench.equivalence import to_dag
from blanketbench.graph import without_cycles
from blanketbench.knowledge import Knowledge
from blanketbench.learners.catalogue import Catalogue
from blanketbench.learners.interface import Edges, learn_unchecked, load_learner, to_edges
from blanketbench.learners.views import columns_of, frame_of
from blanketbench.pipeline.config import resolve_config
from blanketbench.table import Table


def consensus(frame: pd.DataFrame, seed: int) -> Edges:
    """With the `quick` budget's learners. Their folds and probes have no part in a consensus."""
    table, rng = Table.from_columns(columns_of(frame)), np.random.default_rng(seed)
    entries = Catalogue(resolve_config({})).select(spend("quick", table, {})["learners"])
    proposals = []
    for entry in (entry for entry in entries if entry.takes_seed):
        learner = load_learner(entry.function, entry.options)
        graph = learn_unchecked(learner, frame_of(table, entry.view), seed)
        proposals.append(to_dag(without_cycles(graph)))
    constraints = Knowledge().matrices(table.names)
    found = build_consensus(model_of(table, *constraints, rng), proposals, *constraints, rng)
    return to_edges(found.graph, table.names)
