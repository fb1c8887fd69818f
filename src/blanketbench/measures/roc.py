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


def area_by_probe(records: pd.DataFrame, column: str) -> np.ndarray:
    """A value for each probe. Their mean is the area, and their standard error is DeLong's."""
    _, counts, positive = _histograms(records, column)
    shares = counts / counts.sum(axis=1, keepdims=True)
    hits, alarms = shares[positive].mean(axis=0), shares[~positive].mean(axis=0)
    wins = np.where(
        positive, shares @ (alarms.cumsum() - alarms / 2), shares @ (1 - hits.cumsum() + hits / 2)
    )
    area = wins[positive].mean()
    return area + (wins - area) / np.where(positive, positive.mean(), 1 - positive.mean())


def probe_scores(records: pd.DataFrame) -> pd.DataFrame:
    """A row for each probe, for a sweep. Precision and recall are of the positives' blankets."""
    found = records[["precision", "recall"]].where(records["positive"], axis=0)
    means = found.groupby(records["probe"]).mean().reset_index()
    return means.assign(
        auc=area_by_probe(records, "score"), strict_auc=area_by_probe(records, "strict_hit")
    )


def _histograms(records: pd.DataFrame, column: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct scores, `counts[probe, score]`, and each probe's label."""
    levels, level = np.unique(records[column].to_numpy(float), return_inverse=True)
    _, first, probe = np.unique(records["probe"], return_index=True, return_inverse=True)
    counts = np.zeros((len(first), len(levels)))
    np.add.at(counts, (probe, level), 1)
    return levels, counts, records["positive"].to_numpy(bool)[first]
