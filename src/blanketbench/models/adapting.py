"""What a first graph tells about a table as a whole: how curved it is, and how ill it fits."""

from collections.abc import Sequence

import numpy as np

from blanketbench.core.table import Origin
from blanketbench.models.constants import (
    BEARABLE_MISFIT,
    CURVED_SHARE,
    PLAINLY_CURVED,
    STEADY_SERIES,
)
from blanketbench.models.family import CURVED, MOSTLY_STRAIGHT, STRAIGHT, FamilyModel, Shape
from blanketbench.models.regression import residuals, with_intercept

SPREAD_TERMS = 3


def shape_of(model: FamilyModel, dag: np.ndarray) -> Shape:
    straight = model.variant(model.temperature, STRAIGHT)
    gains = [model.evidence(*family) - straight.evidence(*family) for family in _families(dag)]
    share = sum(gain > PLAINLY_CURVED for gain in gains) / (len(gains) + 1)
    return CURVED if share > CURVED_SHARE else MOSTLY_STRAIGHT


def misfit_temperature(model: FamilyModel, dag: np.ndarray) -> float:
    """From what a typical family's parents say of the size of its noise, which the model ignores.

    Rows pooled from several populations show it most. Differences in evidence that are small
    beside it mean little, so the likelihood is tempered (after Miller and Dunson, 2019).
    """
    misfits = [0.0]
    for child, parents in _families(dag):
        if model.design.has_density[child] and child not in model.was_set:
            sizes = np.abs(model.noise(child, parents)[0])
            inputs = with_intercept(
                *(model.terms_of(parent)[:SPREAD_TERMS].T for parent in parents)
            )
            left = (np.var(residuals(inputs, sizes)) + 1e-6) / (np.var(sizes) + 1e-6)
            misfits.append(-model.rows / 2 * np.log(left) - inputs.shape[1])
    return 1 + max(0.0, float(np.median(misfits))) / BEARABLE_MISFIT


def series_temperature(model: FamilyModel, origins: Sequence[Origin]) -> np.ndarray:
    """`[a, b]`: the sandwich variance of two series' covariance, over the plain one.

    It is large where a few shared bursts make the whole covariance, and then those two series'
    link rests on the number of bursts, and not on the number of rows.
    """
    names = np.array([name for name, _ in origins])
    lags, innovations = np.array([lag for _, lag in origins]), []
    for place, (name, lag) in enumerate(origins):
        past = np.flatnonzero((names == name) & (lags > lag)).tolist()
        innovations.append(model.noise(place, past)[0])
    squares = np.square(innovations)
    squares /= squares.mean(axis=1, keepdims=True) + 1e-12
    ratios = squares @ squares.T / squares.shape[1]
    series = np.unique(names, return_inverse=True)[1]
    largest = np.ones((series.max() + 1,) * 2)
    np.maximum.at(largest, (series[:, None], series[lags == 0]), ratios[:, lags == 0])
    largest = np.maximum(largest, largest.T) / STEADY_SERIES
    np.fill_diagonal(largest, 1)
    return np.maximum(largest, 1)[np.ix_(series, series)]


def _families(dag: np.ndarray) -> list[tuple[int, list[int]]]:
    return [(child, np.flatnonzero(of).tolist()) for child, of in enumerate(dag.T) if of.any()]
