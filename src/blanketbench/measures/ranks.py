"""Methods compared across scenarios by their ranks, as Demšar (2006) advises."""

import numpy as np
import pandas as pd
from scipy import stats


def rank_table(means: pd.DataFrame) -> pd.DataFrame:
    """`means` has a row for each scenario and a column for each method, and higher is better.

    A method that has no mean on a scenario comes last there. Two methods differ, by Nemenyi's test
    at 5%, if their mean ranks lie further apart than the critical difference.
    """
    ranks = means.rank(axis=1, ascending=False, na_option="bottom")
    blocks, methods = ranks.shape
    centred = ranks - (methods + 1) / 2
    p_value = critical = np.nan
    if blocks > 1 and (spread := (centred**2).sum(axis=None)):
        # Friedman's statistic, in the form that allows for ties.
        p_value = stats.chi2.sf((methods - 1) * (centred.sum() ** 2).sum() / spread, methods - 1)
        widest = stats.studentized_range.ppf(0.95, methods, np.inf)
        critical = widest * np.sqrt(methods * (methods + 1) / (12 * blocks))
    table = ranks.mean().sort_values(kind="stable").rename("mean_rank").reset_index()
    return table.assign(scenarios=blocks, friedman_p=p_value, critical_difference=critical)
