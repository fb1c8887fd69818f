"""Which ranker of relevant variables suits a continuous table, judged on planted functions."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blanketbench.core.centring import standardise
from blanketbench.core.seeds import derive_seed
from blanketbench.core.table import Table
from blanketbench.measures.bootstrap import mean_samples, named_interval, standard_score
from blanketbench.measures.interaction import interaction_network
from blanketbench.measures.ranking import gini, ndcg, spearman
from blanketbench.rankers.impact import Ranker
from blanketbench.scenarios.even_probes import ranking_probes

RANKED_ROWS = 300  # a Gaussian process is cubic in the rows
MEASURES = {"ndcg": ndcg, "gini": gini, "spearman": spearman}


class Rankings(NamedTuple):
    comparison: pd.DataFrame  # one row for each ranker, best first
    interactions: pd.DataFrame  # the best one's network


def probe_ranker(table: Table, ranker: dict[str, Any], count: int, seed: int) -> pd.DataFrame:
    """One row for each probe, which every ranker meets. Only a continuous table has any."""
    measured = []
    if table.is_continuous:
        for index, probe in enumerate(ranking_probes(_ranked_values(table), count, seed)):
            impacts = Ranker(**ranker).rank(probe.inputs, probe.target, derive_seed(seed, index))
            measured.append([measure(probe.relevance, impacts) for measure in MEASURES.values()])
    return pd.DataFrame(measured, columns=list(MEASURES)).round(6)


def choose_ranker(
    table: Table,
    rankers: Mapping[str, dict[str, Any]],
    scores: Mapping[str, pd.DataFrame],
    resamples: int,
    seed: int,
) -> Rankings:
    """The ranker with the best NDCG on the probes, and the table's network according to it."""
    names, rows = np.array(table.names), []
    weights = np.zeros((len(names), len(names)))
    if scores and table.is_continuous:
        order = sorted(scores, key=lambda name: -scores[name]["ndcg"].mean())
        best = order[0]
        for name in order:
            behind = (scores[best] - scores[name])["ndcg"].to_numpy()
            row: dict[str, Any] = {"ranker": name, "tied": standard_score(behind) < 2}
            for measure, values in scores[name].items():
                row |= named_interval(measure, mean_samples(values, resamples, seed))
            rows.append(row)
        impacts = Ranker(**rankers[best]).rank_all(_ranked_values(table), range(len(names)), seed)
        weights = interaction_network(impacts)
    source, target = np.nonzero(weights)
    edges = {"source": names[source], "target": names[target], "impact": weights[source, target]}
    return Rankings(pd.DataFrame(rows or {"ranker": []}), pd.DataFrame(edges))


def _ranked_values(table: Table) -> np.ndarray:
    return standardise(table.numbers()[:, :RANKED_ROWS].T)
