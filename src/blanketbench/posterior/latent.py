"""Links that something unmeasured would explain: a misread third column, or one common factor."""

from typing import NamedTuple

import numpy as np

from blanketbench.models.constants import BACKGROUND
from blanketbench.models.family import FamilyModel

RELIABILITY = 0.8  # the usual standard for a measurement
LEAST_LOADING = 0.4  # the usual cut in factor analysis
FEWEST_LOADED = 6  # columns; fewer can fit one factor by chance
FACTOR_STEPS = 30


class Associations(NamedTuple):
    """`[a, b]`, between the columns' straight terms."""

    size: np.ndarray  # a correlation, or its like for categories
    sign: np.ndarray  # 0 where a column has several terms


def associations(model: FamilyModel) -> Associations:
    columns = np.arange(len(model.codings))
    terms = np.vstack([model.straight_terms(column) for column in columns.tolist()]).astype(float)
    correlations = np.nan_to_num(np.corrcoef(terms + 1e-9 * np.arange(terms.shape[1])))
    is_of = np.repeat(columns, model.widths) == columns[:, None]
    is_single = np.outer(*[np.equal(model.widths, 1)] * 2)
    size = np.sqrt(np.minimum(is_of @ correlations**2 @ is_of.T, 1))
    return Associations(size, np.sign(is_of @ correlations @ is_of.T) * is_single)


def explained_by_third(found: Associations, asked: np.ndarray, linked: np.ndarray) -> np.ndarray:
    """`[a, b]`, from 0 to 1: how readily a misread neighbour of both would explain them.

    Its reliability would have to be r(a, c) r(b, c) / r(a, b). This is the share of columns that
    are read no better than that, in a beta distribution whose mean is `RELIABILITY`.
    """
    size, sign = found.size * ~np.eye(len(asked), dtype=bool), found.sign
    reliability = np.zeros(asked.shape)
    for one, others in enumerate(map(np.flatnonzero, asked)):
        agrees = sign[one, others, None] * sign[one] * sign[others] >= 0
        through = np.max(size[one] * size[others] * agrees * linked[one] * linked[others], axis=1)
        reliability[one, others] = through / (size[one, others] + 1e-9)
    return np.minimum(reliability, 1) ** (RELIABILITY / (1 - RELIABILITY))


class Factor(NamedTuple):
    columns: list[int]
    explains: np.ndarray  # [a, b]: all that the two share


def common_factor(found: Associations, linked: np.ndarray, rows: float) -> Factor | None:
    """One hidden factor behind most of the columns of `linked`, and most of their links."""
    correlations = (found.size * found.sign)[: len(linked), : len(linked)]
    loadings = np.sqrt(np.abs(correlations - np.eye(len(linked))).max(axis=1))
    for _ in range(FACTOR_STEPS):  # principal axis factoring, by power iteration
        np.fill_diagonal(correlations, loadings**2)
        pulled = correlations @ loadings
        loadings = (
            pulled / (np.linalg.norm(pulled) * np.linalg.norm(loadings) + 1e-12) ** 0.5
        ).clip(-1, 1)
    is_loaded = np.abs(loadings) > LEAST_LOADING
    if is_loaded.sum() < max(FEWEST_LOADED, len(linked) / 2):
        return None
    least_unique, next_unique = np.sort(1 - loadings**2)[:2]
    if least_unique < next_unique / 2:  # that column is the factor, or a good reading of it
        return None
    slack = BACKGROUND * np.abs(correlations) + 3 * (1 - correlations**2) / np.sqrt(rows)
    among = np.outer(is_loaded, is_loaded)
    explains = among & (np.abs(correlations - np.outer(loadings, loadings)) < slack)
    if np.sum(linked & explains) <= np.sum(linked & among) / 2:
        return None
    return Factor(np.flatnonzero(is_loaded).tolist(), explains)
