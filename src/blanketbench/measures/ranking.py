"""How well scores rank candidates of known relevance. Tied scores share their places."""

import numpy as np
from numpy.typing import ArrayLike

from blanketbench.core.errors import InputError


def ndcg(relevance: ArrayLike, scores: ArrayLike, *, discount: str = "jarvelin") -> float:
    """Normalised discounted cumulative gain of the whole list, with gain 2^relevance - 1.

    `discount` is "jarvelin", 1/log₂(max(i, 2)), or "sklearn", 1/log₂(i + 1).

    Examples
    --------
    >>> round(bb.ndcg([1, 0.5, 0], [0.9, 0.1, 0.3]), 2)  # true relevances, then scores
    0.89
    """
    truth, ranked = _checked(relevance, scores)
    if discount not in ("jarvelin", "sklearn"):
        raise InputError(f"discount must be 'jarvelin' or 'sklearn', not {discount!r}")
    places = np.arange(1, len(truth) + 1)
    discounts = 1 / np.log2(np.maximum(places, 2) if discount == "jarvelin" else places + 1)
    # 2^r - 1 over 2^max(r): the ratio is the same, and large relevances cannot overflow.
    gains = np.exp2(truth - truth.max()) * -np.expm1(-truth * np.log(2))
    return float(gains @ _share(discounts, ranked) / (gains @ _share(discounts, truth)))


def gini(relevance: ArrayLike, scores: ArrayLike) -> float:
    """Normalised Gini coefficient: 1 for the ideal order, -1 for its reverse.

    Examples
    --------
    >>> bb.gini([1, 0.5, 0], [0.9, 0.1, 0.3])
    0.5
    """
    truth, ranked = _checked(relevance, scores, must_vary=True)
    return float(truth @ _centred_ranks(ranked) / (truth @ _centred_ranks(truth)))


def spearman(relevance: ArrayLike, scores: ArrayLike) -> float:
    """Rank correlation with average ranks; 0 when all scores tie.

    Examples
    --------
    >>> bb.spearman([1, 0.5, 0], [0.9, 0.1, 0.3])
    0.5
    """
    ideal, given = map(_centred_ranks, _checked(relevance, scores, must_vary=True))
    if not given.any():
        return 0.0
    return float(ideal @ given / np.sqrt((ideal @ ideal) * (given @ given)))


def score_rankings(
    relevance: np.ndarray, impacts: np.ndarray, discount: str = "jarvelin"
) -> dict[str, float]:
    """Each measure's mean over the targets that have inputs. Both are `[target, input]`."""
    pairs = [
        (np.delete(relevance[target], target), np.delete(impacts[target], target))
        for target in np.flatnonzero(relevance.any(axis=1))
    ]
    return {
        "gini": float(np.mean([gini(*pair) for pair in pairs])),
        "ndcg": float(np.mean([ndcg(*pair, discount=discount) for pair in pairs])),
        "spearman": float(np.mean([spearman(*pair) for pair in pairs])),
    }


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    return _share((len(values) - 1) / 2 - np.arange(len(values)), values)


def _share(by_place: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each candidate's mean of `by_place` over the places of its tied group, best first."""
    _, group, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    return (np.add.reduceat(by_place, np.cumsum(sizes) - sizes) / sizes)[group]


def _checked(
    relevance: ArrayLike, scores: ArrayLike, must_vary: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    truth, ranked = np.asarray(relevance, float), np.asarray(scores, float)
    if truth.ndim != 1 or ranked.ndim != 1:
        raise InputError("relevance and scores must be flat lists, one number for each candidate")
    if len(truth) != len(ranked):
        raise InputError(f"relevance has length {len(truth)} but scores has length {len(ranked)}")
    if not np.isfinite(truth).all():
        raise InputError("relevance contains NaN or infinity")
    if np.isnan(ranked).any():
        raise InputError("scores contains NaN")
    if (truth < 0).any():
        raise InputError("relevance must not be negative")
    if not truth.any():
        raise InputError("relevance is empty or all zero, so no order is better than another")
    if must_vary and np.ptp(truth) == 0:
        raise InputError("all relevances are equal, so no order is better than another")
    return truth, ranked
