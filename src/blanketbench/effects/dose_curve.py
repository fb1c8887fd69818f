"""The mean outcome at each dose of a numeric exposure, doubly robustly (Kennedy et al., 2017)."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import gaussian_filter1d

from blanketbench.core.rare import common_values, round_quantiles
from blanketbench.core.table import Column
from blanketbench.effects.intervals import Moments, effective_rows

DOSES, SPAN = 15, (0.025, 0.975)  # the ends are quantiles
MOST_WEIGHT = 10.0  # against a typical weight of 1
DENSITY_BINS, DENSITY_ROWS = 400, 500


def doses_of(exposure: Column) -> np.ndarray:
    """None is a value that only a few rows have."""
    points = round_quantiles(exposure.values, np.linspace(*SPAN, DOSES))
    common = common_values(exposure.values)
    inner = common[(common >= points[0]) & (common <= points[-1])]
    if (
        2
        <= len(inner)
        == np.sum((exposure.levels >= points[0]) & (exposure.levels <= points[-1]))
        <= DOSES
    ):
        return inner
    if len(points) < 2:  # nearly every row has one dose
        return common if len(common) > 1 else np.array([points[0], np.nanmean(exposure.values)])
    return np.linspace(points[0], points[-1], DOSES)


def dose_curve(
    doses: np.ndarray,
    exposure: np.ndarray,
    exposure_residual: np.ndarray,
    outcome: np.ndarray,
    expected_outcome: Callable[[np.ndarray], np.ndarray],
    sampling_weights: np.ndarray,
) -> Moments:
    """The outcome's model, averaged over the rows, plus its weighted residuals near each dose."""
    residuals = outcome - expected_outcome(exposure)
    shares = sampling_weights / sampling_weights.sum()
    balancing = _balancing_weights(exposure, exposure_residual) * shares
    # Narrower than predicts best, or the band would miss the curve where it bends.
    bandwidth = max(_bandwidth(exposure) / 2, np.median(np.abs(np.diff(doses))) / 3)
    values, influence, rows = [], [], []
    for dose in doses:
        modelled = expected_outcome(np.full(len(outcome), dose))
        weights = balancing * np.exp(-(((exposure - dose) / bandwidth) ** 2) / 2)
        weights /= weights.sum() + 1e-300
        correction = weights @ residuals
        values.append(shares @ modelled + correction)
        spread = shares * (modelled - shares @ modelled)
        influence.append(spread + weights * (residuals - correction))
        rows.append(max(effective_rows(weights), 1))
    return Moments(np.array(values), np.array(influence), np.array(rows), residuals.var() / rows)


def _balancing_weights(exposure: np.ndarray, exposure_residual: np.ndarray) -> np.ndarray:
    """A dose's density in the table, over its density given the row's covariates."""
    edges = np.linspace(
        exposure_residual.min() - 1e-9, exposure_residual.max() + 1e-9, DENSITY_BINS + 1
    )
    middles, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    counts = np.histogram(exposure_residual, edges)[0].astype(float)
    smoothing = np.clip(_bandwidth(exposure_residual) / width, 0.5, DENSITY_BINS)
    density = gaussian_filter1d(counts, smoothing, mode="constant")

    typical = np.quantile(
        exposure - exposure_residual, (np.arange(DENSITY_ROWS) + 0.5) / DENSITY_ROWS
    )
    grid = np.quantile(exposure, np.linspace(0, 1, DENSITY_BINS))
    overall = np.interp(grid[:, None] - typical, middles, density, 0, 0).mean(axis=1)
    ratios = np.interp(exposure, grid, overall) / np.interp(exposure_residual, middles, density)
    return np.minimum(ratios, MOST_WEIGHT)


def _bandwidth(values: np.ndarray) -> float:
    """Silverman's rule."""
    quartiles = np.ptp(np.quantile(values, [0.25, 0.75]))
    spread = min(values.std(), quartiles / 1.34) or values.std()
    return float(1.06 * spread * len(values) ** -0.2)
