from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.data.mechanisms import standardise
from blanketbench.measures.bootstrap import mean_samples, named_interval
from blanketbench.measures.interaction import interaction_network
from blanketbench.measures.truth_free import standard_score
from blanketbench.rankers.impact import Ranker
from blanketbench.steps.progress import with_progress
from blanketbench.steps.tsv import read_tsv, write_tsv


def choose(
    case: Path,
    comparison: Path,
    network: Path,
    rankers: dict[str, Any],
    rows: int,
    resamples: int,
    seed: int,
    probes: list[Path] | None = None,
) -> None:
    """The ranker with the best NDCG on the probes, and the table's network according to it."""
    stored = np.load(case)
    names, table = stored["names"], []
    weights = np.zeros((len(names), len(names)))
    if probes and "values" in stored:
        scores = {path.stem: read_tsv(path) for path in probes}
        order = sorted(scores, key=lambda name: -scores[name]["ndcg"].mean())
        for name in order:
            gap = (scores[order[0]] - scores[name])["ndcg"].to_numpy()
            row: dict[str, Any] = {"ranker": name, "tied": standard_score(gap) < 2}
            for measure, values in scores[name].items():
                row |= named_interval(measure, mean_samples(values, resamples, seed))
            table.append(row)
        targets = with_progress(range(len(names)), len(names), order[0])
        values = standardise(stored["values"][:, :rows].T)
        weights = interaction_network(Ranker(**rankers[order[0]]).rank_all(values, targets, seed))
    write_tsv(pd.DataFrame(table or {"ranker": []}), comparison)
    source, target = np.nonzero(weights)
    edges = {"source": names[source], "target": names[target], "impact": weights[source, target]}
    write_tsv(pd.DataFrame(edges), network)
