"""Rows that resemble their neighbours in time, or in the file.

A column's spectrum says how much of it varies slowly. The table's typical spectrum is filtered out,
and what a link's two columns have beyond that widens its errors (Bartlett, 1935).
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.fft import dct
from scipy.special import ndtri

from blanketbench.checks.sorting import Sorting, find_sorting, has_ties
from blanketbench.checks.warning import (
    HARMLESS,
    TableWarning,
    Ties,
    flag,
    matters,
    rank_scores,
    some_of,
)
from blanketbench.core.centring import less_group_means, standardise
from blanketbench.core.row_filter import RowFilter, bridged
from blanketbench.core.table import Column, Scale, Table
from blanketbench.models.regression import residuals

WITHOUT_TIMES = "--time COLUMN for a time series, or --group COLUMN for repeated measures"


def find_series(
    table: Table, times: Mapping[str, np.ndarray], groups: np.ndarray | None
) -> Ties | None:
    """`times` are the date columns. Differences between `groups` are no sign of a series."""
    groups = np.zeros(table.rows, int) if groups is None else groups
    for name, moments in times.items():
        order = np.lexsort([moments, groups])
        # Rows of one date keep the file's order, which may be a sorting.
        if np.mean(np.diff(moments[order]) != 0) > 1 / 2:
            series = less_group_means(_scores(ordered := table.take(order)), groups[order])
            if _persist(series):
                repeats = len(np.unique(np.c_[moments, groups], axis=0)) < table.rows
                return _ties(ordered, series, [], order, None if repeats else name)
    order = np.argsort(groups, kind="stable")
    scores = _scores(ordered := table.take(order))
    if not _persist(series := less_group_means(scores, groups[order])):
        return None
    sorting = find_sorting(ordered.columns, scores, groups[order])
    if not _persist(np.delete(sorting.left, sorting.keys, axis=0)):
        return None
    unique = (name for name, moments in times.items() if len(np.unique(moments)) == table.rows)
    series = _less_blocks(series, ordered.columns, sorting)
    return _ties(ordered, series, sorting.keys, order, next(unique, None))


def _scores(table: Table) -> np.ndarray:
    pairs = zip(rank_scores(table.columns), table.columns, strict=True)
    return np.array([bridged(own, column.gaps) for own, column in pairs])


def _bands(rows: int) -> np.ndarray:
    """The octave of each frequency but 0. The last is the upper half of them."""
    octaves = np.floor(np.log2(rows / np.arange(1, rows) - 1e-9)).astype(int)
    return octaves.max() - octaves


def _spectra(series: np.ndarray) -> np.ndarray:
    """`[series, band]`. No band has less than a quicker one: taking out means would feign that."""
    bands = _bands(series.shape[1])
    power = dct(series, norm="ortho")[:, 1:] ** 2 + 1e-9
    means = np.array([np.bincount(bands, own) for own in power]) / np.bincount(bands)
    return np.maximum.accumulate(means[:, ::-1], axis=1)[:, ::-1]


def _inflation(spectra: np.ndarray, rows: int) -> np.ndarray:
    """`[a, b]`: the variance of two independent series' covariance, over that for white noise."""
    shares = np.bincount(_bands(rows)) / (rows - 1)
    spectra = spectra / (spectra @ shares)[:, None]
    return np.maximum(spectra * shares @ spectra.T, 1)


def _persist(series: np.ndarray) -> bool:
    rows = series.shape[1]
    return len(series) > 1 and matters(_inflation(_spectra(series), rows), rows)


def _less_blocks(series: np.ndarray, columns: list[Column], sorting: Sorting) -> np.ndarray:
    """What follows from a key, such as the year, is a link with it and no drift."""
    keys = [key for key in sorting.keys if has_ties(columns[key])]
    left = series
    for key in (key for key in keys if columns[key].scale == Scale.NOMINAL):
        left = less_group_means(left, columns[key].places() + 1)
    if lines := [key for key in keys if columns[key].scale != Scale.NOMINAL]:
        left = residuals(left[lines].T, left.T).T
    return np.where(np.isin(range(len(series)), keys)[:, None], series, left)


def _ties(
    table: Table, series: np.ndarray, keys: list[int], order: np.ndarray, time: str | None
) -> Ties:
    rows, spectra = table.rows, _spectra(series)
    typical = np.exp(np.median(np.log(np.delete(spectra / spectra[:, -1:], keys, axis=0)), axis=0))
    inflation, row_filter = _inflation(spectra, rows), RowFilter()
    names = np.array(table.names, object)[inflation.diagonal() > HARMLESS].tolist()
    done = "The standard errors allow for this autocorrelation."
    if _inflation(typical[None], rows).item() > HARMLESS:
        inflation = _inflation(spectra / typical, rows)
        row_filter = RowFilter(order=order, gains=_gains(typical, rows))
        inflation += _for_trends(series, row_filter._replace(order=np.arange(rows)))
        done = "Edges are judged after prewhitening, which removes this autocorrelation."
    inflation = np.maximum(inflation, _for_few_turns(_scores(table)))
    cure = flag("time", time) if time else WITHOUT_TIMES
    message = (
        f"Adjacent rows are correlated in {some_of(names)}: they may be sorted, or form a series. "
        f"{done} To allow for causes that act with a delay, give {cure}."
    )
    return Ties(TableWarning("serial", names, message), inflation, np.argsort(order), row_filter)


def _for_trends(series: np.ndarray, row_filter: RowFilter) -> np.ndarray:
    """What the filter leaves of a trend is a single observation, however many rows it spans."""
    rows = series.shape[1]
    ramp = ndtri((np.arange(rows) + 1 / 2) / rows)  # a rising series' normal scores
    scores = ndtri(pd.DataFrame(series).rank(axis=1).to_numpy() / (rows + 1))
    left = standardise(row_filter.apply(np.vstack([ramp, ramp**2, scores])).T)
    shares = np.sum((left[:, :2].T @ left[:, 2:] / rows) ** 2, axis=0)
    return rows * np.outer(shares, shares)


def _for_few_turns(series: np.ndarray) -> np.ndarray:
    """While two series both rise, their ranks move as one. So they are worth only their turns."""
    moves = np.sign(np.diff(series))
    steady = np.maximum(np.sum(moves[:, 1:] * moves[:, :-1], axis=1) / series.shape[1], 0)
    both = np.outer(steady, steady)
    return (1 + both) / (1 - both)


def _gains(spectrum: np.ndarray, rows: int) -> np.ndarray:
    """They average 1, so that a row keeps its own value and loses what its neighbours predict."""
    bands, pitches = _bands(rows), np.log(np.arange(1, rows))
    middles = np.bincount(bands, pitches) / np.bincount(bands)
    gains = np.r_[0, np.exp(-np.interp(pitches, middles, np.log(spectrum)) / 2)]
    return gains / gains.mean()
