"""The field's usual ways to rank every pair of columns. They draw no graph of their own."""

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.covariance import LedoitWolf
from sklearn.ensemble import RandomForestRegressor

from blanketbench.core.centring import standardise
from blanketbench.core.seeds import derive_seed


def genie3(frame: pd.DataFrame, seed: int, trees: int = 500) -> pd.DataFrame:
    """Huynh-Thu et al. (2010): a forest for each column, with √d inputs tried at a split."""
    values, importance = standardise(frame.to_numpy(float)), np.zeros((frame.shape[1],) * 2)
    for target in range(frame.shape[1]):
        others, own_seed = np.arange(frame.shape[1]) != target, derive_seed(seed, target) % 2**32
        forest = RandomForestRegressor(trees, max_features="sqrt", random_state=own_seed)
        forest.fit(values[:, others], values[:, target])
        importance[others, target] = forest.feature_importances_
    # A pair counts by its higher score, which is thus the sum of its two importances.
    scores = (importance + importance.T) * np.where(importance >= importance.T, 1, 0)
    scores += importance * (importance < importance.T)
    return pd.DataFrame(scores, frame.columns, frame.columns)


def partial_correlation(frame: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Of normal scores, with Ledoit and Wolf's (2004) shrinkage."""
    precision = LedoitWolf().fit(ndtri(frame.rank() / (len(frame) + 1))).precision_
    sizes = np.sqrt(precision.diagonal())
    return pd.DataFrame(np.abs(precision) / np.outer(sizes, sizes), frame.columns, frame.columns)
