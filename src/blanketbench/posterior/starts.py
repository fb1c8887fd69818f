"""More starts for the chains: DAGs that a search over orders under least squares misses."""

import numpy as np

from blanketbench.core.graph import reachable, skeleton
from blanketbench.learners.k2ga.engine import Engine
from blanketbench.models.family import FamilyModel

ROWS, MOST_COLUMNS = 1000, 100  # the work is the rows times the cube of the columns
PLAIN = 36.0  # a χ² that the best of a million products reaches in one table of 500
GENERATIONS, POPULATION, MOST_PARENTS = 50, 10, 3  # those of `k2ga-small`


def further_starts(
    model: FamilyModel,
    dag: np.ndarray,
    permitted: np.ndarray,
    required: np.ndarray,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    if len(dag) > MOST_COLUMNS:
        return []
    starts = _with_pure_interactions(model, dag, permitted)
    if model.design.states.all():  # full conditional tables fit what least squares cannot
        codes = model.design.codes[:, : len(model.weights) // model.imputations]
        engine = Engine(codes, MOST_PARENTS, permitted=permitted, required=required)
        starts += list(engine.search(GENERATIONS, POPULATION, [int(rng.integers(2**63))])[0])
    return starts


def _with_pure_interactions(
    model: FamilyModel, dag: np.ndarray, permitted: np.ndarray
) -> list[np.ndarray]:
    """The DAG with the pairs of parents added that act only together; or nothing."""
    terms, added = model.leading_terms()[:, :ROWS], dag.copy()
    for child, is_parent in enumerate(dag.T):
        noise = model.noise(child, np.flatnonzero(is_parent).tolist())[0, :ROWS].astype(np.float32)
        # By the products' own spread, so that uneven noise is not taken for an interaction.
        scores = (terms * noise @ terms.T) ** 2 / ((terms * noise) ** 2 @ terms.T**2 + 1e-9)
        is_new = permitted[:, child] & ~skeleton(added)[child]
        if (scores := np.triu(scores, 1) * np.outer(is_new, is_new)).max() > PLAIN:
            pair = list(np.unravel_index(scores.argmax(), scores.shape))
            added[pair, child] = not reachable(added)[child, pair].any()
    return [added] * int((added != dag).any())
