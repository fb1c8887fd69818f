"""How far to trust the model on this table, judged from the table itself."""

import numpy as np
from scipy.special import expit

from blanketbench.core.case import Case
from blanketbench.core.equivalence import to_cpdag
from blanketbench.core.graph import arrows, chained, skeleton
from blanketbench.core.knowledge import Knowledge
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.models import constants
from blanketbench.models.family import FamilyModel
from blanketbench.posterior.latent import (
    associations,
    common_factor,
    explained_by_proxy,
    nearly_screened,
)
from blanketbench.posterior.misfit import signs_of_misfit
from blanketbench.posterior.posterior import Audit, Consensus, Doubt

AUDIT_RESTARTS = 10


def weigh_doubt(
    case: Case, model: FamilyModel, consensus: Consensus, rng: np.random.Generator
) -> Doubt:
    (permitted, required), linked = case.constraints, skeleton(consensus.dag)
    present, found = len(case.table.present.columns), associations(model)
    is_open = skeleton(permitted) & ~skeleton(required)
    # An earlier value is nearly a copy of the next, so it would explain away any link.
    at_once = np.zeros_like(linked)
    at_once[:present, :present] = True
    found = found._replace(size=found.size * at_once)
    ever_drawn = consensus.confidence > 0
    has_proxy = explained_by_proxy(found, ever_drawn)
    signs = signs_of_misfit(model, consensus, is_open, has_proxy)
    misfit = expit(constants.MISFIT_INTERCEPT + np.dot(constants.MISFIT_WEIGHTS, signs))
    trust = float(np.interp(misfit, [constants.TRUSTED, constants.DISTRUSTED], [1, 0]))

    audit = _audit(case, model, rng)
    if audit.backwards >= max(constants.FEWEST_BACKWARD, constants.MOST_BACKWARD * sum(audit)):
        trust = 0.0
    factor = common_factor(found, linked[:present, :present], model.rows) if trust < 1 else None
    is_explained = has_proxy | nearly_screened(found, ever_drawn)
    if factor:
        trust = 0.0
        is_explained[:present, :present] |= factor.explains
    is_weak_side = at_once & chained(linked, linked) & (consensus.strength < constants.WEAK_LINK)
    suspicions = is_explained.astype(int) + is_weak_side
    kept = np.array([1, constants.KEPT_OF_SUSPECT, constants.KEPT_OF_BOTH])[suspicions]
    return Doubt(trust, trust + (1 - trust) * kept, signs, factor.columns if factor else (), audit)


def _audit(case: Case, model: FamilyModel, rng: np.random.Generator) -> Audit:
    """The user's order is the only truth that they have to check the arrows against."""
    order = case.known._replace(required=(), forbidden=()).matrices(case.table.names)[0]
    free, required = Knowledge(given=case.table.given).matrices(case.table.names)
    precedes = order & ~order.T & free.T
    if not precedes.any():
        return Audit()
    dag = OrderSearch(model, free, required, rng).run(AUDIT_RESTARTS)[0]
    drawn = arrows(to_cpdag(dag, ~free.T))
    return Audit(int(np.sum(drawn & precedes)), int(np.sum(drawn & precedes.T)))
