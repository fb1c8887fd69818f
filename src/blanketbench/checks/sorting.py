"""The columns that a file is sorted by. Its rows then resemble their neighbours for that alone."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.centring import less_group_means
from blanketbench.core.table import Column, Scale

IN_ORDER = 0.98  # a column's correlation with its sorted self; a few rows may have been added
FEW_LEVELS = 1 / 5  # of the rows


class Sorting(NamedTuple):
    keys: list[int]  # the columns, first to last
    left: np.ndarray  # [column, row]: the scores, less all that follows from the keys


def find_sorting(columns: list[Column], scores: np.ndarray, cells: np.ndarray) -> Sorting:
    """Each further key is in order within the `cells` that the earlier ones make."""
    keys: list[int] = []
    while len(keys) < len(columns):
        orders = [(_orderliness(column, cells), place) for place, column in enumerate(columns)]
        best, place = max(orders)
        if best < IN_ORDER:
            break
        keys.append(place)
        if not has_ties(columns[place]):  # no room for a further key
            changes = np.diff(columns[place].places(), prepend=-2) != 0
            return Sorting(keys, _less_lines(scores, cells) * changes)
        cells = np.unique(cells * (len(cells) + 1) + columns[place].places(), False, True)[1]
    return Sorting(keys, less_group_means(scores, cells))


def has_ties(column: Column) -> bool:
    """Whether it makes blocks of rows, as a year of manufacture does, and a running total not."""
    return column.is_category or len(column.levels) < FEW_LEVELS * len(column.values)


def _orderliness(column: Column, cells: np.ndarray) -> float:
    known = ~column.gaps
    places, cells = column.places()[known], cells[known]
    if column.scale == Scale.NOMINAL:  # in whatever order its levels come
        along = less_group_means(np.arange(len(cells))[None], cells)[0]
        places = np.argsort(np.argsort(np.bincount(places, along) / np.bincount(places)))[places]
    values = less_group_means(places[None], cells)[0]
    if column.is_category and values.any() and np.sum(np.diff(places) != 0) <= len(column.levels):
        return 1.0  # the flag of one block of rows, wherever that lies
    as_filed = values[np.argsort(cells, kind="stable")]
    agreement = max(as_filed @ values[np.lexsort([way * values, cells])] for way in (1, -1))
    return float(agreement / (values @ values + 1e-6))


def _less_lines(scores: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """A key's effect is straight along each stretch. Both they and their number grow with rows."""
    rows, sizes = np.argsort(np.argsort(cells, kind="stable")), np.bincount(cells)
    counts = np.maximum(np.sqrt(FEW_LEVELS**2 * sizes), 1).astype(int)
    stretches = (rows - (sizes.cumsum() - sizes)[cells]) * counts[cells] // sizes[cells]
    pieces = cells * counts.max() + stretches
    along, left = less_group_means(rows[None], pieces)[0], less_group_means(scores, pieces)
    squares = np.bincount(pieces, along**2) + 1e-9
    return np.array([y - along * (np.bincount(pieces, y * along) / squares)[pieces] for y in left])
