"""What happens to values on their way into a table. None of it changes the true graph."""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from blanketbench.core.centring import standardise
from blanketbench.core.table import Column, Scale

GAP_LOG_ODDS = 1.5  # for each standard deviation of the column that gaps depend on


def skewed(columns: list[Column], skew: float, rng: np.random.Generator) -> list[Column]:
    """Each real column becomes log-normal, with a log's deviation of about `skew`."""

    def bend(column: Column) -> Column:
        logs = skew * rng.uniform(0.5, 1.5) * standardise(column.values)
        return replace(column, values=np.exp(logs))

    return [bend(column) if column.scale == Scale.REAL else column for column in columns]


def misread(columns: list[Column], reliability: float, rng: np.random.Generator) -> list[Column]:
    """Each real column is read with an error, which its children never saw."""

    def blur(column: Column) -> Column:
        error = np.sqrt(1 / reliability - 1) * rng.standard_normal(len(column.values))
        return replace(column, values=standardise(column.values) + error)

    return [blur(column) if column.scale == Scale.REAL else column for column in columns]


def floored(columns: list[Column], share: float, rng: np.random.Generator) -> list[Column]:
    """As with earnings of 0, or a limit of detection."""

    def cut(column: Column) -> Column:
        return replace(column, values=np.maximum(column.values, np.quantile(column.values, share)))

    return [cut(c) if c.scale == Scale.REAL and rng.random() < 1 / 3 else c for c in columns]


def selected(
    columns: list[Column], count: int, strength: float, rng: np.random.Generator
) -> list[Column]:
    """So many rows, which are likelier to be kept the higher they are on a third of the columns."""
    deciding = rng.permutation(len(columns))[: max(2, len(columns) // 3)]
    appeal = standardise(np.sum([standardise(columns[n].places()) for n in deciding], axis=0))
    kept = np.sort(np.argsort(strength * appeal + rng.standard_normal(len(appeal)))[-count:])
    return [column.take(kept) for column in columns]


def with_gaps(
    columns: list[Column], share: float, cause: str, rng: np.random.Generator
) -> list[Column]:
    """With the cause "column", one column stays whole, and the others' gaps follow its values."""
    rows, whole = len(columns[0].values), None
    chances = np.full(rows, share)
    if cause == "column":
        whole = columns[rng.integers(len(columns))]
        lean = GAP_LOG_ODDS * np.nan_to_num(standardise(whole.places().astype(float)))
        chances = expit(lean + brentq(lambda shift: expit(lean + shift).mean() - share, -50, 50))

    def blank(column: Column) -> Column:
        return replace(column, values=np.where(rng.random(rows) < chances, np.nan, column.values))

    return [column if column is whole else blank(column) for column in columns]
