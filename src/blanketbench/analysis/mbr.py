"""Markov blanket retrieval in one call, from the same functions as the workflow's rules."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError, require_whole
from blanketbench.core.option import declared
from blanketbench.core.seeds import derive_seed
from blanketbench.learners.codes import check_table, encode
from blanketbench.learners.interface import Learner
from blanketbench.learners.probed import learn_probed
from blanketbench.measures.bootstrap import interval
from blanketbench.measures.retrieval import retrieve, tabulate_records
from blanketbench.measures.roc import auc_samples, roc_curve
from blanketbench.pipeline.settings import MBR
from blanketbench.scenarios.probes import as_numbers, make_folds, make_probes, paper_design


@dataclass(frozen=True)
class MBRResult:
    """The ROC curve, its areas with 95% intervals, and a record for each learned graph."""

    auc: float
    auc_low: float
    auc_high: float
    strict_auc: float
    strict_auc_low: float
    strict_auc_high: float
    records: pd.DataFrame = field(repr=False, compare=False)
    curve: pd.DataFrame = field(repr=False, compare=False)  # `fpr`, `tpr` and `threshold`


def mbr(
    learner: Learner,
    frame: pd.DataFrame,
    parents: int = 2,
    queries: int = 100,
    folds: int = 5,
    seeds: int = 10,
    random_state: int = 0,
    continuous: bool = False,
) -> MBRResult:
    """Plant probes in `frame`, and measure how well `learner(frame, seed)` finds their parents.

    The learner runs 11 × `queries` × `folds` × `seeds` times. Each time it sees the training rows
    of `frame`, with one more column at a random place. With `continuous`, the frame holds numbers,
    and so does that column.

    Examples
    --------
    >>> result = bb.mbr(bb.K2GA(), frame > 0, parents=1, queries=4, folds=1, seeds=1)
    >>> result.auc > 0.7, list(result.curve)
    (True, ['fpr', 'tpr', 'threshold'])
    """
    if not callable(learner) or isinstance(learner, type):
        raise InputError("the learner must be a function of (frame, seed), or a K2GA instance")
    counts = {"parents": parents, "queries": queries, "folds": folds, "seeds": seeds}
    for name, value in counts.items():
        require_whole(name, value, 1, declared(MBR)[name].option.most)
    require_whole("random_state", random_state, 0)
    if continuous:
        check_table(frame)
        if not all(map(pd.api.types.is_numeric_dtype, frame.dtypes)):
            raise InputError("with `continuous`, every column must be numbers")
    codes = np.zeros(frame.shape[::-1], int) if continuous else encode(frame)
    probes = make_probes(codes, *paper_design(queries), parents, random_state)
    probes = as_numbers(probes, frame.to_numpy(float).T, random_state) if continuous else probes
    wanted = dict.fromkeys(range(len(probes.strength)), range(seeds))
    records = []
    for fold, rows in enumerate(make_folds(len(frame), folds, random_state)):
        runs = learn_probed(learner, frame, probes, wanted, rows, fold, random_state)
        for index, graphs in enumerate(runs):
            keys = {"fold": np.full(seeds, fold), "seed": np.arange(seeds)}
            records.append(keys | retrieve(graphs, probes, index))
    table = tabulate_records(records).sort_values(["probe", "fold", "seed"], ignore_index=True)
    seed = derive_seed(random_state, "bootstrap")
    fair, strict = (interval(auc_samples(table, c, 1000, seed)) for c in ("score", "strict_hit"))
    curve = roc_curve(table).set_axis(["threshold", "fpr", "tpr"], axis=1)
    return MBRResult(*fair, *strict, table, curve[["fpr", "tpr", "threshold"]])
