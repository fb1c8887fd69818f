"""Paired differences between methods that ran on the same generated systems."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from blanketbench.measures.bootstrap import mean_samples, named_interval

CELL = ["system", "variables", "noise"]


def paired_differences(
    scores: pd.DataFrame,
    groups: np.ndarray,
    pairs: Iterable[tuple[str, str]],
    resamples: int,
    seed: int,
) -> pd.DataFrame:
    """`scores` has a row for each system and a column for each method; `pairs` are (baseline,
    method). Every cell weighs the same, as in the paper's table. Whole systems are resampled."""
    rows, pairs = [], list(pairs)
    for group, part in scores.groupby(groups):
        weights = 1 / part.groupby(CELL, dropna=False).transform("size").to_numpy()
        totals = mean_samples(weights, resamples, seed)
        means = {
            name: mean_samples(weights * part[name], resamples, seed) / totals for name in part
        }
        for baseline, method in pairs:
            row = {"systems": group, "method": method, "baseline": baseline}
            row |= {"mean": means[method][0], "baseline_mean": means[baseline][0]}
            rows.append(row | named_interval("difference", means[method] - means[baseline]))
    names = ["mean", "baseline_mean", "difference", "difference_low", "difference_high"]
    return pd.DataFrame(rows, columns=["systems", "method", "baseline", *names])
