"""Student's 95% intervals over independent units, kept within each measure's range."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

UNBOUNDED = ("shd", "dag_shd", "seconds", "true_edges", "false_edges")
RANGES = {
    **dict.fromkeys(UNBOUNDED, (0, np.inf)),
    **dict.fromkeys(("gini", "spearman"), (-1, 1)),
    "log_likelihood": (-np.inf, np.inf),
}
Ends = tuple[float, float, float]  # the estimate, then its interval


def mean_interval(units: pd.Series, measure: str) -> Ends:
    units = units.dropna()
    return _ends(units.mean(), _influence(units), *RANGES.get(measure, (0, 1)))


def difference_interval(units: pd.Series, baseline: pd.Series, measure: str) -> Ends:
    """Both are indexed by unit. Those that they share are paired, and the others count too."""
    units, baseline = units.dropna(), baseline.dropna()
    influence = _influence(units).sub(_influence(baseline), fill_value=0)
    low, high = RANGES.get(measure, (0, 1))
    is_known = min(len(units), len(baseline)) > 1
    return _ends(units.mean() - baseline.mean(), influence * is_known, low - high, high - low)


def _influence(units: pd.Series) -> pd.Series:
    return (units - units.mean()) / len(units)


def _ends(estimate: float, influence: pd.Series, least: float, most: float) -> Ends:
    count = len(influence)
    error = np.sqrt((influence**2).sum() * count / (count - 1)) if count > 1 else 0
    # Units that are all alike say nothing of the spread.
    margin = stdtrit(count - 1, 0.975) * error if error > 1e-12 else np.nan
    low, high = np.clip([estimate - margin, estimate + margin], least, most)
    return estimate, low, high
