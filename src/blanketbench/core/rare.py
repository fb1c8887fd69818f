"""What so few rows share that it could give one of them away."""

import numpy as np

FEWEST = 5  # rows; the usual least count in a published table


def common_values(values: np.ndarray) -> np.ndarray:
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return levels[counts >= FEWEST]


def round_quantiles(values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Distinct points near those quantiles, within the fifth lowest and the fifth highest value.

    A quantile is some row's own value. Unless many rows share it, it is rounded to a step of about
    the distance to the next.
    """
    known = np.sort(values[~np.isnan(values)])
    margin = min(FEWEST, (len(known) + 1) // 2) - 1
    low, high = known[margin], known[-1 - margin]
    points = np.unique(np.quantile(known, shares, method="lower").clip(low, high))
    gaps = np.diff(np.r_[-np.inf, points, np.inf])
    gaps = np.minimum(np.minimum(gaps[1:], gaps[:-1]), (high - low) / 4 or abs(high) or 1)
    powers = 10 ** np.floor(np.log10(gaps))
    steps = powers * np.select([gaps >= 5 * powers, gaps >= 2 * powers], [5, 2], 1)
    rounded = np.round(points / steps).clip(np.ceil(low / steps), None)
    rounded = np.minimum(rounded, np.floor(high / steps)) * steps
    tidy = np.array([float(f"{point:.12g}") for point in rounded]) + 0.0
    shared_by = np.searchsorted(known, points, "right") - np.searchsorted(known, points)
    return np.unique(np.where(shared_by >= max(FEWEST, len(known) / 100), points, tidy))
