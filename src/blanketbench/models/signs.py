"""Whether the two ends of an edge rise together, and how closely they are tied."""

import numpy as np

from blanketbench.models.family import FamilyModel
from blanketbench.models.regression import residuals

CLEAR_TREND = 2.0  # nats: a z-score of 2
TREND_SHARE = 0.25  # of the edge's evidence; with less, the relation is mostly a bend


def signs_and_strengths(model: FamilyModel, dag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both symmetric. A sign is 1, -1, or 0 where a column has no order or the relation no trend.

    It is the sign of a straight line, with the child's other parents held fixed. A strength is the
    partial correlation that would give as much evidence.
    """
    design, signs, strengths = model.design, np.zeros(dag.shape, np.int8), np.zeros(dag.shape)
    for parent, child in np.argwhere(dag).tolist():
        ranks = [model.codings[end].ranks[design.codes[end]] for end in (parent, child)]
        ends = model.centred(np.array(ranks))
        others = [other for other in np.flatnonzero(dag[:, child]).tolist() if other != parent]
        held = np.vstack([np.ones(ends.shape[1]), *map(model.straight_terms, others)])
        ends = residuals(held.T, ends.T).T
        products = ends @ ends.T
        correlation = products[0, 1] / (np.sqrt(products[0, 0] * products[1, 1]) + 1e-9)
        trend = -model.rows / 2 * np.log1p(-min(correlation**2, 1 - 1e-9))
        evidence = model.evidence(child, [*others, parent]) - model.evidence(child, others)
        gain = max(evidence + model.occam[child, parent], 0)
        strengths[parent, child] = min(np.sqrt(-np.expm1(-2 * gain / model.rows)), 1)
        if trend > max(CLEAR_TREND, TREND_SHARE * min(evidence, model.rows / 2)):
            signs[parent, child] = signs[child, parent] = np.sign(correlation)
    return signs, (strengths + strengths.T).round(3)
