from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.data.even_probes import ranking_probes
from blanketbench.data.mechanisms import standardise
from blanketbench.measures.ranking import gini, ndcg, spearman
from blanketbench.rankers.impact import Ranker
from blanketbench.seeds import derive_seed
from blanketbench.steps.progress import with_progress
from blanketbench.steps.tsv import write_tsv


def score(
    case: Path, scores: Path, ranker: dict[str, Any], count: int, rows: int, seed: int
) -> None:
    """Every ranker meets the same probes. A table that is not continuous has none."""
    stored, measured = np.load(case), []
    if "values" in stored:
        table = standardise(stored["values"][:, :rows].T)
        planted = with_progress(ranking_probes(table, count, seed), count, ranker["regressor"])
        for index, (candidates, column, relevance) in enumerate(planted):
            impacts = Ranker(**ranker).rank(candidates, column, derive_seed(seed, index))
            measured.append([measure(relevance, impacts) for measure in (ndcg, gini, spearman)])
    write_tsv(pd.DataFrame(measured, columns=["ndcg", "gini", "spearman"]), scores)
