"""One graph from the plausible ones, with a confidence for each link and each arrow."""

import numpy as np

from blanketbench.case import Case
from blanketbench.compare.advice import Consensus
from blanketbench.compare.plausible import draw_dags
from blanketbench.equivalence import to_cpdag
from blanketbench.graph import arrows, reachable, skeleton
from blanketbench.learners.orders.completion import complete_model
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.models.adapting import adapted
from blanketbench.models.coding import code_columns
from blanketbench.models.family import FamilyModel
from blanketbench.models.signs import signs_and_strengths

SUREST = 0.99  # no model is right enough for more
SETTLED = 0.7  # an arrow needs this share of its link's confidence
FIRST_RESTARTS = 4


def model_of(case: Case, rng: np.random.Generator) -> FamilyModel:
    codings, ties = code_columns(case.table.columns), case.dependence
    model = complete_model(codings, rng, ties.inflation, groups=ties.groups)
    return adapted(model, OrderSearch(model, *case.constraints, rng).run(FIRST_RESTARTS)[0])


def build_consensus(
    model: FamilyModel,
    proposals: list[np.ndarray],
    permitted: np.ndarray,
    required: np.ndarray,
    rng: np.random.Generator,
) -> Consensus:
    """`proposals` are the learners' DAGs. They are where the draws start, and no limit to them."""
    drawn = draw_dags(OrderSearch(model, permitted, required, rng), proposals, rng)
    shares = np.zeros(permitted.shape)
    for edges in drawn:
        shares[tuple(edges.T)] += 1 / len(drawn)
    dag = _likeliest_dag(drawn, shares, permitted)
    graph = to_cpdag(dag, known=required | ~permitted.T)
    graph |= (arrows(graph) & (shares < SETTLED * (shares + shares.T))).T
    direction, (sign, strength) = SUREST * shares, signs_and_strengths(model, dag)
    return Consensus(
        dag=dag,
        graph=graph,
        confidence=direction + direction.T,
        proposed=skeleton(np.any([required, *proposals], axis=0)),
        direction=direction,
        sign=sign,
        strength=strength,
        draws=np.vstack([np.c_[np.full(len(edges), n), edges] for n, edges in enumerate(drawn)]),
        draw_count=len(drawn),
    )


def _likeliest_dag(
    drawn: list[np.ndarray], shares: np.ndarray, permitted: np.ndarray
) -> np.ndarray:
    """The links that are more likely than not, directed as in the most typical draw."""
    linked = shares + shares.T
    merit = (linked - 0.5) + (shares - 0.5)
    typical = max(drawn, key=lambda edges: merit[tuple(edges.T)].sum())
    dag = np.zeros(shares.shape, bool)
    dag[tuple(typical.T)] = True
    dag &= linked > 0.5
    lacking = np.argwhere((linked > 0.5) & ~skeleton(dag) & permitted).tolist()
    reaches = reachable(dag)
    for parent, child in sorted(lacking, key=lambda edge: -shares[tuple(edge)]):
        if not reaches[child, parent]:
            dag[parent, child] = True
            above, below = reaches[:, parent].copy(), reaches[child].copy()
            above[parent] = below[child] = True
            reaches |= np.outer(above, below)
    return dag
