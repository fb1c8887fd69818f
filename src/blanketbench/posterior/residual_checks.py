"""Whether the correlations that the model says are 0 are so. Nothing here looks at a name.

In real tables, hidden causes, errors of measurement and selection leave them small but not 0. The
posterior is then sure of arrows that are no better than a coin. Each such correlation gives a Bayes
factor between the two accounts, so few rows or few columns give little evidence either way.
"""

import numpy as np

from blanketbench.core.graph import chained, skeleton, topological_order
from blanketbench.models.constants import (
    BACKGROUND,
    DISTANT_WEIGHT,
    LINK_SPREAD,
    NEARLY_EXACT,
    ODD_SHARE,
    PRIOR_FIT,
)
from blanketbench.models.family import FamilyModel
from blanketbench.models.regression import residuals
from blanketbench.posterior.posterior import Consensus


def evidence_of_fit(
    model: FamilyModel, consensus: Consensus, is_open: np.ndarray
) -> dict[str, float]:
    """Log Bayes factors, by the kind of correlation. `is_open` are the pairs left to the data."""
    dag, linked = consensus.dag, skeleton(consensus.dag)
    rows = model.rows / model.relative_temperature
    left, uneven = _correlations_left(model, dag)
    places = np.argsort(topological_order(dag))
    # A column that another all but determines is independent of the rest whatever the graph.
    is_free = consensus.strength.max(axis=0) < 1 - NEARLY_EXACT
    is_tested = is_open & (places[:, None] < places) & np.outer(is_free, is_free)
    is_near, is_weak_side = chained(linked, linked), weakest_sides(linked, consensus.strength)
    has_density = dag & model.design.has_density & ~np.isin(range(len(dag)), list(model.was_set))
    signs = {
        "triangles": (consensus.strength, is_tested & is_weak_side, 1.0),
        "near": (left, is_tested & ~linked & is_near, 1.0),
        "distant": (left, is_tested & ~linked & ~is_near, DISTANT_WEIGHT),
        "uneven": (uneven, has_density & is_free, 1.0),
    }

    def against(spread: float) -> dict[str, float]:
        return {
            name: weight * _log_factor(found[chosen], rows[chosen], spread)
            for name, (found, chosen, weight) in signs.items()
        }

    # Many rows direct arrows by correlations far under the usual background. So one of two standard
    # errors counts too, once it is clearly shown: its prior odds are the reverse.
    fine = against(min(BACKGROUND, 2 / np.sqrt(model.rows))) | {"odds": -2 * PRIOR_FIT}
    return min(against(BACKGROUND), fine, key=lambda evidence: sum(evidence.values()))


def weakest_sides(linked: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """The links that are no stronger than the two others of some triangle."""
    weakest = np.zeros_like(linked)
    for one, others in enumerate(map(np.flatnonzero, linked)):
        among = np.where(linked[np.ix_(others, others)], strength[np.ix_(others, others)], -1)
        second = np.minimum(among, strength[one, others]).max(axis=1, initial=-1)
        weakest[one, others] = strength[one, others] <= second
    return weakest


def _correlations_left(model: FamilyModel, dag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`[a, b]`: of a with b's residuals, given b's parents; and with those residuals' size."""
    terms = model.leading_terms().T.astype(float)
    left, uneven, squares = np.zeros(dag.shape), np.zeros(dag.shape), np.sum(terms**2, axis=0)
    for child, is_parent in enumerate(dag.T):
        parents = model.fitting(child, np.flatnonzero(is_parent).tolist())
        noise = model.noise(child, parents)[0]
        inputs = np.vstack([np.ones(len(noise)), *map(model.straight_terms, parents)])
        basis = np.linalg.qr(inputs.T)[0]
        noise, size = residuals(basis, noise), np.abs(noise) - np.abs(noise).mean()
        free = np.maximum(squares - np.sum((basis.T @ terms) ** 2, axis=0), 1e-6 * squares)
        left[:, child] = noise @ terms / np.sqrt(noise @ noise * free + 1e-9)
        uneven[:, child] = size @ terms / np.sqrt(size @ size * squares + 1e-9)
    return left, uneven


def _log_factor(found: np.ndarray, rows: np.ndarray, spread: float) -> float:
    """On either account, a few correlations are links like any other."""
    odd = ODD_SHARE / (1 - ODD_SHARE) * _density(found, 1 / rows + LINK_SPREAD**2)
    fitting, misfitting = _density(found, 1 / rows), _density(found, 1 / rows + spread**2)
    return float(np.log((fitting + odd) / (misfitting + odd)).sum())


def _density(values: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return np.exp(-(values**2) / (2 * variance)) / np.sqrt(variance)
