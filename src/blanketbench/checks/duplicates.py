"""Rows that were copied. A table with few states repeats its rows too, and that is no fault."""

import numpy as np

from blanketbench.checks.warning import TableWarning, Ties
from blanketbench.core.table import Table

LEAST_SHARE, FEWEST_DISTINCT = 0.05, 15
EXACT_OVER_NEAR = 3.0


def find_duplicates(table: Table) -> Ties | None:
    rng = np.random.default_rng(0)
    parts = [rng.integers(2**62, size=table.rows + 1)[column.places()] for column in table.columns]
    hashes = np.sum(parts, axis=0)
    _, blocks, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    copies = table.rows - len(counts)
    if copies < max(3, LEAST_SHARE * table.rows) or len(counts) < FEWEST_DISTINCT:
        return None
    # Where chance makes rows equal, it makes more that differ in a single cell.
    exact = _pairs(hashes)
    near = sum(_pairs(hashes - part) - exact for part in parts)
    multiple = int(np.gcd.reduce(counts))
    is_few_states = exact < EXACT_OVER_NEAR * (near + 1) or counts.max() > table.rows / 10
    if is_few_states and multiple == 1:
        return None
    inflation = multiple if is_few_states else counts @ counts / table.rows
    message = (
        f"{copies:,} of {table.rows:,} rows repeat another in every column, more than chance "
        "explains. Copies make weak edges look certain, so the effective sample size is taken as "
        f"{table.rows / inflation:,.0f}. No flag removes them: delete the copies, if that is what "
        "they are."
    )
    size = len(table.columns)
    return Ties(
        TableWarning("duplicates", table.names, message), np.full((size, size), inflation), blocks
    )


def _pairs(hashes: np.ndarray) -> int:
    counts = np.unique(hashes, return_counts=True)[1]
    return int(counts @ (counts - 1) // 2)
