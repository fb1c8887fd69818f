"""Markov blanket retrieval: does the query of a probe's parents return the probe's blanket?"""

import numpy as np
import pandas as pd

from blanketbench.core.graph import blankets
from blanketbench.scenarios.probes import Probes


def retrieve(graphs: np.ndarray, probes: Probes, index: int) -> dict[str, np.ndarray]:
    """One record for each of `graphs[run, parent, child]`, all learned with probe `index`."""
    position = probes.position[index]
    query = probes.parents[index] + (probes.parents[index] >= position)
    documents = blankets(graphs)
    ranks = documents[:, :, query].sum(axis=2)
    found, best = ranks[:, position], ranks.max(axis=1)
    ties = (ranks == best[:, None]).sum(axis=1)
    on_top = (found == best) & (best > 0)
    size = documents[:, position].sum(axis=1)
    return {
        "probe": np.full(len(graphs), index),
        "alpha": np.full(len(graphs), probes.alpha[index]),
        "strength": np.full(len(graphs), probes.strength[index]),
        "positive": np.full(len(graphs), probes.strength[index] > 0),
        "score": on_top / ties,
        "strict_hit": on_top & (ties == 1),
        "blanket_size": size,
        "precision": np.where(size > 0, found / np.maximum(size, 1), np.nan),
        "recall": found / len(query),
    }


def tabulate_records(records: list[dict[str, np.ndarray]]) -> pd.DataFrame:
    return pd.DataFrame({key: np.concatenate([r[key] for r in records]) for key in records[0]})
