"""Links that something unmeasured would explain: a misread third column, or one common factor."""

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


def explained_by_proxy(found: Associations) -> np.ndarray:
    """`[a, b]`: they would be independent given a third column, were it read without error.

    Its reliability would then be r(a, c) r(b, c) / r(a, b). It must also be closer to each of the
    two than they are to each other, or it could as well be one of them that is misread.
    """
    size = found.size * ~np.eye(len(found.size), dtype=bool)
    explained = np.zeros(size.shape, bool)
    for to_third, signs in zip(size, found.sign, strict=True):
        through = np.outer(to_third, to_third)
        is_closer = size < np.minimum.outer(to_third, to_third)
        fits = (LEAST_RELIABILITY * size < through) & (through < size)
        explained |= is_closer & fits & (found.sign * np.outer(signs, signs) >= 0)
    return explained


def nearly_screened(found: Associations) -> np.ndarray:
    """`[a, b]`: some third column accounts for nearly all their correlation."""
    size = found.size * ~np.eye(len(found.size), dtype=bool)
    most = np.zeros(size.shape)
    for to_third, signs in zip(size, found.sign, strict=True):
        agrees = found.sign * np.outer(signs, signs) >= 0
        np.maximum(most, np.outer(to_third, to_third) * agrees, out=most)
    return most > NEARLY_SCREENS * size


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
