"""Links that something unmeasured would explain: a misread third column, or one common factor."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blanketbench.models.constants import (
    FACTOR_SLACK,
    LEAST_LOADING,
    LEAST_RELIABILITY,
    NEARLY_SCREENS,
)
from blanketbench.models.family import FamilyModel

FEWEST_LOADED, FACTORED_SHARE = 6, 0.6  # columns; and of the links among them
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


def explained_by_proxy(found: Associations, asked: np.ndarray) -> np.ndarray:
    """`[a, b]`: they would be independent given a third column, were it read without error.

    Its reliability would then be r(a, c) r(b, c) / r(a, b). It must also be closer to each of the
    two than they are to each other, or it could as well be one of them that is misread.
    """
    explained = np.zeros(asked.shape, bool)
    for one, others, size, nearest, through in _triangles(found, asked):
        fits = (LEAST_RELIABILITY * size < through) & (through < size)
        explained[one, others] = (fits & (size < nearest)).any(axis=1)
    return explained


def nearly_screened(found: Associations, asked: np.ndarray) -> np.ndarray:
    """`[a, b]`: some third column accounts for nearly all their correlation."""
    screened = np.zeros(asked.shape, bool)
    for one, others, size, _, through in _triangles(found, asked):
        screened[one, others] = (through > NEARLY_SCREENS * size).any(axis=1)
    return screened


class Triangles(NamedTuple):
    """Those of one column with some others, and with every third one."""

    one: int
    others: np.ndarray
    size: np.ndarray  # [other, 1]: r(a, b)
    nearest: np.ndarray  # [other, third]: the lesser of r(a, c) and r(b, c)
    through: np.ndarray  # [other, third]: their product, or 0 if its sign is not that of r(a, b)


def _triangles(found: Associations, asked: np.ndarray) -> Iterator[Triangles]:
    size, sign = found.size * ~np.eye(len(asked), dtype=bool), found.sign
    for one, others in enumerate(map(np.flatnonzero, asked)):
        agrees = sign[one, others, None] * sign[one] * sign[others] >= 0
        nearest, through = np.minimum(size[one], size[others]), size[one] * size[others] * agrees
        yield Triangles(one, others, size[one, others, None], nearest, through)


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
    slack = FACTOR_SLACK * np.abs(correlations) + 3 * (1 - correlations**2) / np.sqrt(rows)
    among = np.outer(is_loaded, is_loaded)
    explains = among & (np.abs(correlations - np.outer(loadings, loadings)) < slack)
    if np.sum(linked & explains) <= FACTORED_SHARE * np.sum(linked & among):
        return None
    return Factor(np.flatnonzero(is_loaded).tolist(), explains)
