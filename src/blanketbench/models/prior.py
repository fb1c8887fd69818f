"""What an edge costs, in nats: Occam's razor for its terms, and the prior odds against it.

Both are the same in either direction, so equivalent graphs cost the same.
"""

import numpy as np

from blanketbench.models.coding import Coding
from blanketbench.models.constants import (
    PSEUDO_ABSENT_EDGES,
    PSEUDO_WEAK_EDGES,
    TYPICAL_CHI_SQUARE,
    TYPICAL_R_SQUARED,
    WEAK_Z,
)


def occam_costs(codings: list[Coding], rows: float) -> np.ndarray:
    """`[a, b]`. A pair with many terms shares a typical edge's strength among them."""
    widths = np.array([max(coding.straight, 1) for coding in codings], float)
    terms = np.outer(widths, widths)
    information = np.array([_information(coding) for coding in codings])
    signal = _typical_strength(rows) * np.outer(information, information) / terms + 1
    cost = terms / 2 * np.log1p(signal) * (1 + 1 / signal)
    overfit = np.minimum((widths[:, None] + widths + 1) / (2 * rows), 0.5)  # Bartlett's correction
    return cost / (1 - overfit)


def edge_odds(log_bayes_factors: np.ndarray, columns: int, rows: float) -> float:
    """The log odds against an edge, judged by the strengths of the edges that a search found.

    A doubtful edge is likely if the table has many weak ones, and not if all the others are
    strong. So this matches the prior to the number of edges just above the noise, as Efron's local
    false discovery rate does.
    """
    occam = np.log1p(_typical_strength(rows)) / 2
    low, high = (z**2 / 2 - occam for z in WEAK_Z)
    weak = np.sum((log_bayes_factors > low) & (log_bayes_factors < high)) + PSEUDO_WEAK_EDGES
    absent = (
        max(columns * (columns - 1) / 2 - np.sum(log_bayes_factors > low), 0) + PSEUDO_ABSENT_EDGES
    )
    density = weak / (2 * (WEAK_Z[1] - WEAK_Z[0]))
    return max(0.0, float(np.log(absent / (density * np.sqrt(2 * np.pi))) - occam))


def _typical_strength(rows: float) -> float:
    """A modest edge's χ²."""
    return TYPICAL_CHI_SQUARE + TYPICAL_R_SQUARED * rows


def _information(coding: Coding) -> float:
    """A rare state says less about a log odds ratio than an even split does."""
    if not coding.is_category or coding.levels < 2:
        return 1.0
    shares = np.bincount(coding.codes[coding.codes >= 0]) / np.sum(coding.codes >= 0)
    return float(np.exp(np.log(coding.levels * shares).mean() * coding.levels / coding.straight))
