"""Measures that need no true graph. Each gives its estimate, then its bootstrap resamples."""

from typing import Protocol

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from blanketbench.measures.bootstrap import mean_samples
from blanketbench.measures.equivalence import to_dag
from blanketbench.measures.roc import auc_samples


class Model(Protocol):
    def held_out(self, dag: np.ndarray, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]: ...


def held_out_rows(model: Model, graphs: np.ndarray, trains: np.ndarray) -> np.ndarray:
    """`[given parents or given blanket, row]`, each row by the fold that left it out."""
    scores = np.empty((2, trains.shape[1]))
    for graph, train in zip(graphs, trains, strict=True):
        scores[:, ~train] = model.held_out(to_dag(graph), train)
    return scores


def standard_score(differences: np.ndarray) -> float:
    """The mean of paired differences, in standard errors."""
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return float(differences.mean() / error) if error > 1e-12 else 0.0


def causal_tuning(predictive: dict[str, np.ndarray], sizes: dict[str, float]) -> str:
    """The smallest blankets that predict no worse than the best, at the 5% level."""
    best = max(predictive.values(), key=np.mean)
    level = [name for name, rows in predictive.items() if standard_score(best - rows) < 1.645]
    return min(level, key=sizes.__getitem__)


def stability_samples(graphs: np.ndarray, resamples: int, seed: int) -> np.ndarray:
    """One less the mean of 4p(1 - p), p being a pair's share of the fold graphs, as in StARS."""
    share = (graphs | graphs.swapaxes(1, 2)).mean(axis=0)
    by_variable = (4 * share * (1 - share)).sum(axis=1) / (len(share) - 1)
    return mean_samples(1 - by_variable, resamples, seed)


def rate_samples(events: pd.Series, resamples: int) -> np.ndarray:
    """Clopper and Pearson's limits. A bootstrap of no events in a few would claim certainty."""
    hits, misses, levels = events.sum(), (~events).sum(), np.linspace(0, 1, resamples + 1)
    lower = betaincinv(hits, misses + 1, levels) if hits else 0
    upper = betaincinv(hits + 1, misses, levels) if misses else 1
    return np.r_[events.mean(), np.where(levels < 0.5, lower, upper)]


def probe_samples(
    records: pd.DataFrame, parents: int, resamples: int, seed: int
) -> dict[str, np.ndarray]:
    """From one record for each probe, with strengths spread evenly."""
    planted, noise = records[records["positive"]], records[~records["positive"]]
    found = planted["recall"] * parents
    return {
        "mbr_auc": auc_samples(records, "score", resamples, seed),
        # If a parent is found exactly when the strength is above s, a share s of probes is missed.
        "weakest_dependence": rate_samples(found == 0, resamples),
        "false_alarm_rate": rate_samples(noise["blanket_size"] > 0, resamples),
        "probe_f1": mean_samples(2 * found / (parents + planted["blanket_size"]), resamples, seed),
    }
