"""The adjustment for misspecification: how far to trust the model, judged from the table."""

import numpy as np
from scipy.special import expit

from blanketbench.core.case import Case
from blanketbench.core.equivalence import to_cpdag
from blanketbench.core.graph import arrows, chained, skeleton
from blanketbench.core.knowledge import Knowledge
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.models.constants import (
    BACKGROUND,
    BEARABLE_MISFIT,
    KEPT_OF_SUSPECT,
    ODD_SHARE,
    PRIOR_FIT,
)
from blanketbench.models.family import FamilyModel
from blanketbench.posterior.latent import associations, common_factor, explained_by_third
from blanketbench.posterior.posterior import Audit, Consensus, Doubt
from blanketbench.posterior.residual_checks import evidence_of_fit

AUDIT_RESTARTS = 10


def assess_misspecification(
    case: Case, model: FamilyModel, consensus: Consensus, warming: float, rng: np.random.Generator
) -> Doubt:
    """`warming` is the temperature from a typical family's uneven noise, in any of its terms."""
    (permitted, required), in_whole = case.constraints, _in_one_whole(case)
    is_open = skeleton(permitted) & ~skeleton(required) & ~in_whole
    evidence, audit = evidence_of_fit(model, consensus, is_open), _audit(case, model, rng)
    evidence["uneven"] -= (warming - 1) * BEARABLE_MISFIT
    # Were the model right, few of these would go backwards; and otherwise, half.
    evidence["order"] = float(np.log([2 * (1 - ODD_SHARE), 2 * ODD_SHARE]) @ audit)
    # An arrow must earn its trust. A link fades only as far as the evidence is for a misfit.
    trust, fit = expit(sum(evidence.values()) + np.array([PRIOR_FIT, 0])).round(2).tolist()
    kept, factor_columns = _kept_in_a_misfit(case, model, consensus)
    kept = (fit + (1 - fit) * kept) * ~in_whole
    return Doubt(trust, kept, factor_columns if fit < 1 / 2 else (), audit, evidence)


def _in_one_whole(case: Case) -> np.ndarray:
    together = np.zeros((len(case.table.columns),) * 2, bool)
    for parts in case.wholes:
        together[np.ix_(parts, parts)] = True
    return together


def _kept_in_a_misfit(
    case: Case, model: FamilyModel, consensus: Consensus
) -> tuple[np.ndarray, list[int]]:
    """Of each link: less if something unmeasured would explain it, and if it is a weak side."""
    present, linked = len(case.table.present.columns), skeleton(consensus.dag)
    # An earlier value is nearly a copy of the next, so it would explain away any link.
    at_once = np.zeros_like(linked)
    at_once[:present, :present] = True
    found = associations(model)
    found = found._replace(size=found.size * at_once)
    explained = explained_by_third(found, consensus.confidence > 0, linked)
    if factor := common_factor(found, linked[:present, :present], model.rows):
        explained[:present, :present][factor.explains] = 1
    is_side = at_once & chained(linked, linked)
    weak = is_side * np.exp(-((consensus.strength / BACKGROUND) ** 2) / 2)
    return KEPT_OF_SUSPECT ** (explained + weak), factor.columns if factor else []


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
