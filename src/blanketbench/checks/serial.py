"""Rows that resemble their neighbours in time, or in the file."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from blanketbench.checks.warning import TableWarning, Ties, flag, rank_scores, some_of
from blanketbench.core.centring import less_group_means
from blanketbench.core.table import Scale, Table
from blanketbench.models.regression import residuals

LEAST_CORRELATION, STANDARD_ERRORS = 0.15, 4.0
STRETCHES = 10  # along each of these, the effect of the column that sorts the rows is straight
MOST_SAMPLES, FEWEST_IN_SAMPLE, LEAST_JUMP = 20, 30, 5.0  # the last is a χ² for each column
SORTED_SHARE = 0.8  # of the rows; a small sample that was added may be in another order
MOST_SORT_KEYS, MOST_PERSISTENT = 30, 0.9995
# Yesterday's values are causes that the row lacks. This is the correlation which they may leave
# between two columns that never change quickly; more rows do not shrink it.
CONFOUNDING = 0.15
WITHOUT_TIMES = "--time COLUMN, or --group COLUMN if they are visits,"


def find_series(
    table: Table, times: Mapping[str, np.ndarray], groups: np.ndarray | None
) -> Ties | None:
    """`times` are the date columns. Differences between `groups` are no sign of a series."""
    scores, in_file = rank_scores(table.columns), np.arange(table.rows)
    groups = np.zeros(table.rows, int) if groups is None else groups
    within = less_group_means(scores, groups)
    for name, moments in times.items():
        order = np.lexsort([moments, groups])
        # Rows of one date keep the file's order, which may be a sorting.
        if np.mean(np.diff(moments[order]) != 0) > 0.5 and _persist(within[:, order]).sum() >= 2:
            return _ties(table, within[:, order], order, name)
    order = np.lexsort([in_file, groups])
    if _persist(within[:, order]).sum() >= 2:
        unsorted = _less_sorting(table.take(order), scores[:, order], groups[order])
        if _persist(unsorted).sum() >= 2 and not _is_stacked(within[:, order]):
            return _ties(table, within[:, order], order, next(iter(times), None))
    return None


def _persist(series: np.ndarray) -> np.ndarray:
    # By ranks, or a few wild neighbours could decide it.
    signs = np.sign(np.round(series - np.median(series, axis=1, keepdims=True), 6))
    least = max(LEAST_CORRELATION, STANDARD_ERRORS / np.sqrt(series.shape[1]))
    return (_next_correlation(series) > least) & (_next_correlation(signs) > least / 2)


def _next_correlation(series: np.ndarray) -> np.ndarray:
    centred = series - series.mean(axis=1, keepdims=True)
    return np.sum(centred[:, 1:] * centred[:, :-1], axis=1) / (np.sum(centred**2, axis=1) + 1e-6)


def _is_stacked(series: np.ndarray) -> bool:
    """Whether a few samples were filed one after another: levels jump, and nothing drifts."""
    rows, starts = series.shape[1], [0]
    for _ in range(MOST_SAMPLES - 1):  # binary segmentation
        spans = pairwise([*starts, rows])
        gain, start = max(_best_cut(series[:, low:high], low) for low, high in spans)
        if gain < LEAST_JUMP * len(series):
            break
        starts = sorted([*starts, start])
    stepped = less_group_means(series, np.searchsorted(starts, np.arange(rows), "right"))
    waves = np.cos(np.pi * np.outer((np.arange(rows) + 0.5) / rows, np.arange(2 * len(starts))))
    smooth = residuals(waves, series.T)
    return bool(_persist(stepped).sum() < 2 and np.sum(stepped**2) < np.sum(smooth**2))


def _best_cut(series: np.ndarray, offset: int) -> tuple[float, int]:
    rows = series.shape[1]
    before = np.arange(FEWEST_IN_SAMPLE, rows - FEWEST_IN_SAMPLE + 1)
    sums = np.cumsum(series - series.mean(axis=1, keepdims=True), axis=1)[:, before - 1]
    gains = np.sum(sums**2, axis=0) * rows / (before * (rows - before))
    return (gains.max(), offset + before[gains.argmax()]) if len(before) else (0.0, offset)


def _less_sorting(table: Table, scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """What is left once the columns that the rows are sorted by are held fixed."""
    starts = np.diff(groups, prepend=groups[0] - 1) != 0
    left = list(table.columns)
    for _ in range(MOST_SORT_KEYS):
        key = next(
            (column for column in left if _is_sorted(column.places(), column.scale, starts)), None
        )
        if key is None:
            break
        left.remove(key)
        changes = np.diff(key.places(), prepend=-2) != 0
        if changes.mean() > 1 / 5 and key.is_measurement:  # no room for a further key
            # Rows that tie on it may be sorted by something else, so they say nothing.
            return _less_lines(scores, starts) * changes
        starts |= changes
    return less_group_means(scores, starts.cumsum() - 1)


def _is_sorted(places: np.ndarray, scale: Scale, starts: np.ndarray) -> bool:
    """Within each run, and whichever end the gaps went to."""
    runs, moves = starts.cumsum() - 1, np.diff(places, prepend=-2)
    is_move = ~starts & (places >= 0) & (np.r_[-1, places[:-1]] >= 0)
    rises, falls = (np.bincount(runs, is_move & (sign * moves > 0)) for sign in (1, -1))
    if scale in (Scale.REAL, Scale.COUNT):
        is_in_order = (rises == 0) | (falls == 0)
    else:
        firsts = np.unique(runs * (places.max() + 2) + places + 1, return_index=True)[1]
        is_in_order = np.bincount(runs, starts | (moves != 0)) == np.bincount(runs[firsts])
    return bool((rises + falls)[is_in_order].any() and is_in_order[runs].mean() >= SORTED_SHARE)


def _less_lines(scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
    rows, runs = np.arange(len(starts)), starts.cumsum() - 1
    shares = (rows - np.flatnonzero(starts)[runs]) / np.bincount(runs)[runs]
    pieces = np.unique(runs * STRETCHES + (shares * STRETCHES).astype(int), return_inverse=True)[1]
    along, left = less_group_means(rows[None], pieces)[0], less_group_means(scores, pieces)
    sizes = np.bincount(pieces, along**2) + 1e-9
    return np.array(
        [series - along * (np.bincount(pieces, series * along) / sizes)[pieces] for series in left]
    )


def _ties(table: Table, series: np.ndarray, order: np.ndarray, time: str | None) -> Ties:
    """By Bartlett's (1935) variance of a correlation between two series."""
    rows, persists = table.rows, _persist(series)
    power = np.abs(np.fft.rfft(series, 2 * rows)) ** 2
    covariances = np.fft.irfft(power)[:, : rows // 4]
    correlations = covariances[:, 1:] / (covariances[:, :1] + 1e-9)
    correlations *= np.logical_and.accumulate(correlations > 0, axis=1)
    # A sample understates how long a wandering series remembers (Kendall, 1954).
    first = np.minimum(correlations[:, 0] * (1 + 4 / rows), MOST_PERSISTENT)
    both = np.outer(first, first)
    inflation = np.maximum(1 + 2 * correlations @ correlations.T, (1 + both) / (1 - both))
    inflation += rows * CONFOUNDING**2 * both**2

    names = [name for name, column_name in zip(table.names, persists, strict=True) if column_name]
    cure = flag("time", time) if time else WITHOUT_TIMES
    message = (
        f"Each row resembles the one before it in {some_of(names)}. Series that drift look linked "
        f"when they are not, so confidence is lowered. {cure} takes that into account."
    )
    return Ties(TableWarning("serial", names, message), inflation, np.argsort(order))
