"""ROC curves of retrieval records, and a bootstrap over probes."""

import numpy as np
import pandas as pd

from blanketbench.measures.bootstrap import resample_weights


def roc_curve(records: pd.DataFrame, column: str = "score") -> pd.DataFrame:
    levels, counts, positive = _histograms(records, column)
    above = [np.r_[0, counts[side].sum(axis=0)[::-1].cumsum()] for side in (~positive, positive)]
    return pd.DataFrame(
        {
            "threshold": np.r_[np.inf, levels[::-1]],
            "false_positive_rate": above[0] / above[0][-1],
            "true_positive_rate": above[1] / above[1][-1],
        }
    )


def auc_samples(records: pd.DataFrame, column: str, resamples: int, seed: int) -> np.ndarray:
    """The area under the curve, then its value in each resample.

    Runs that share a probe are not independent, so whole probes are drawn, positives and negatives
    apart. The same seed draws the same probes, which pairs learners.
    """
    _, counts, positive = _histograms(records, column)
    rng = np.random.default_rng(seed)
    shares = []
    for side in (counts[positive], counts[~positive]):
        totals = resample_weights(len(side), resamples, rng) @ side
        shares.append(totals / totals.sum(axis=1, keepdims=True))
    hits, alarms = shares
    return (hits * (alarms.cumsum(axis=1) - alarms / 2)).sum(axis=1)


def _histograms(records: pd.DataFrame, column: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct scores, `counts[probe, score]`, and each probe's label."""
    levels, level = np.unique(records[column].to_numpy(float), return_inverse=True)
    _, first, probe = np.unique(records["probe"], return_index=True, return_inverse=True)
    counts = np.zeros((len(first), len(levels)))
    np.add.at(counts, (probe, level), 1)
    return levels, counts, records["positive"].to_numpy(bool)[first]
