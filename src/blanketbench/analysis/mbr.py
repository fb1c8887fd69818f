"""Markov blanket retrieval in one call, from the same functions as the workflow's rules."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError, require_whole
from blanketbench.core.option import declared
from blanketbench.core.seeds import derive_seed
from blanketbench.learners.codes import encode
from blanketbench.learners.interface import Learner
from blanketbench.learners.probed import learn_probed
from blanketbench.measures.bootstrap import interval
from blanketbench.measures.retrieval import retrieve, tabulate_records
from blanketbench.measures.roc import auc_samples
from blanketbench.pipeline.settings import MBR
from blanketbench.scenarios.probes import make_folds, make_probes, paper_design


@dataclass(frozen=True)
class MBRResult:
    """Areas under the ROC curve, with 95% intervals, and one record for each learned graph."""

    auc: float
    auc_low: float
    auc_high: float
    strict_auc: float
    strict_auc_low: float
    strict_auc_high: float
    records: pd.DataFrame = field(repr=False, compare=False)


def mbr(
    learner: Learner,
    frame: pd.DataFrame,
    parents: int = 2,
    queries: int = 100,
    folds: int = 5,
    seeds: int = 10,
    random_state: int = 0,
) -> MBRResult:
    """Plant probes in `frame`, and measure how well `learner(frame, seed)` finds their parents.

    The learner runs 11 × `queries` × `folds` × `seeds` times. Each time it sees the training rows
    of `frame`, with one more column at a random place.
    """
    if not callable(learner) or isinstance(learner, type):
        raise InputError("the learner must be a function of (frame, seed), or a K2GA instance")
    counts = {"parents": parents, "queries": queries, "folds": folds, "seeds": seeds}
    for name, value in counts.items():
        require_whole(name, value, 1, declared(MBR)[name].option.most)
    require_whole("random_state", random_state, 0)
    probes = make_probes(encode(frame), *paper_design(queries), parents, random_state)
    indices = range(len(probes.strength))
    records = []
    for fold, rows in enumerate(make_folds(len(frame), folds, random_state)):
        runs = learn_probed(learner, frame, probes, indices, rows, fold, seeds, random_state)
        for index, graphs in enumerate(runs):
            keys = {"fold": np.full(seeds, fold), "seed": np.arange(seeds)}
            records.append(keys | retrieve(graphs, probes, index))
    table = tabulate_records(records).sort_values(["probe", "fold", "seed"], ignore_index=True)
    seed = derive_seed(random_state, "bootstrap")
    fair, strict = (interval(auc_samples(table, c, 1000, seed)) for c in ("score", "strict_hit"))
    return MBRResult(*fair, *strict, table)
