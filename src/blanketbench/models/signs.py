"""Whether the two ends of an edge rise together, and how closely they are tied."""

import numpy as np

from blanketbench.models.family import FamilyModel

CLEAR_TREND = 2.0  # nats: a z-score of 2
TREND_SHARE = 0.25  # of the edge's evidence; with less, the relation is mostly a bend


def signs_and_strengths(model: FamilyModel, dag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both symmetric. A sign is 1, -1, or 0 where a column has no order or the relation no trend.

    It is the sign of a straight line, with the child's other parents held fixed. A strength is the
    partial correlation that would give as much evidence.
    """
    rows, signs, strengths = model.counted_rows, np.zeros(dag.shape, np.int8), np.zeros(dag.shape)
    families = [np.flatnonzero(parents).tolist() for parents in dag.T]
    whole = {child: model.evidence(child, own) for child, own in enumerate(families) if own}
    for parent, child in np.argwhere(dag).tolist():
        others = [other for other in families[child] if other != parent]
        correlation = model.trend(parent, child, others)
        trend = -rows / 2 * np.log1p(-min(correlation**2, 1 - 1e-9))
        evidence = whole[child] - model.evidence(child, others)
        gain = max(evidence + model.occam[child, parent], 0)
        strengths[parent, child] = min(np.sqrt(-np.expm1(-2 * gain / rows)), 1)
        if trend > max(CLEAR_TREND, TREND_SHARE * min(evidence, rows / 2)):
            signs[parent, child] = signs[child, parent] = np.sign(correlation)
    return signs, (strengths + strengths.T).round(3)
