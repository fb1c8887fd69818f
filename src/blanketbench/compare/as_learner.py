"""The consensus as a learner, so that what `evaluate` delivers can be scored like any other."""

import numpy as np
import pandas as pd

from blanketbench.answers.hidden import learn_pag
from blanketbench.case import Case
from blanketbench.compare.budget import spend
from blanketbench.compare.consensus import build_consensus, model_of
from blanketbench.equivalence import to_dag
from blanketbench.graph import without_cycles
from blanketbench.learners.catalogue import Catalogue
from blanketbench.learners.interface import Edges, learn_unchecked, load_learner, to_edges
from blanketbench.learners.views import columns_of, frame_of
from blanketbench.pipeline.config import resolve_config
from blanketbench.table import Table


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
    model = model_of(case, rng)
    found = build_consensus(model, proposals, *case.constraints, rng)
    graph = learn_pag(case, model, found.dag, rng).matrix if case.has_hidden else found.graph
    return to_edges(graph, table.names)
