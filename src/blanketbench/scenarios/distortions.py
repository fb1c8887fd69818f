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
