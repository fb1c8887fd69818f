"""A warning, and what the checks share."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.core.row_filter import RowFilter
from blanketbench.core.table import Column, Scale
from blanketbench.core.words import some

MOST_NAMED = 4
HARMLESS = 1.25  # an inflation of a variance; it moves a z-score by a tenth
BY_CHANCE = 40  # over the rows: what the worst of many pairs adds to that in independent rows


class TableWarning(NamedTuple):
    kind: str
    columns: Sequence[str]
    message: str


class Ties(NamedTuple):
    """Rows that are not independent, though no flag says so."""

    warning: TableWarning
    inflation: np.ndarray  # [a, b]: how much the ties overstate a link's evidence
    blocks: np.ndarray  # for each row; those of one block belong in one fold
    row_filter: RowFilter = RowFilter()  # the `inflation` is what this leaves


def matters(inflation: np.ndarray, rows: int) -> bool:
    return bool(np.triu(inflation, 1).max() > HARMLESS + BY_CHANCE / rows)


def warning_table(warnings: Sequence[TableWarning]) -> pd.DataFrame:
    rows = [(warning.kind, ", ".join(warning.columns), warning.message) for warning in warnings]
    return pd.DataFrame(rows, columns=TableWarning._fields)


def some_of(names: Sequence[str]) -> str:
    return some(list(map(repr, names)), MOST_NAMED)


def flag(name: str, *values: str) -> str:
    return shlex.join([f"--{name}", *values])


def rank_scores(columns: Sequence[Column]) -> np.ndarray:
    """`[column, row]`, standardised, with 0 in a gap. A category counts as its commonest level."""
    scores = np.zeros((len(columns), len(columns[0].values)))
    for score, column in zip(scores, columns, strict=True):
        known = ~column.gaps
        places, counts = np.unique(column.values[known], return_inverse=True, return_counts=True)[
            1:
        ]
        if len(counts) > 1:
            is_unordered = column.scale == Scale.NOMINAL
            ranks = (
                places == counts.argmax()
                if is_unordered
                else (counts.cumsum() - counts / 2)[places]
            )
            score[known] = (ranks - ranks.mean()) / ranks.std()
    return scores
