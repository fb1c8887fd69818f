"""A column's Markov blanket: those that leave the others nothing to add about it."""

import numpy as np
import pandas as pd

from blanketbench.models.constants import SUREST
from blanketbench.posterior.posterior import Consensus, Posterior

SETTLED = 0.9  # of a link's confidence, for one direction


def blanket_chances(posterior: Posterior, target: int) -> np.ndarray:
    """By the model's own draws: a blanket is the same in all graphs that fit the rows alike."""
    draws = posterior.draws
    numbers, parents, children = draws.edges.T
    is_child = np.zeros((draws.size, draws.nodes), bool)
    is_child[numbers[parents == target], children[parents == target]] = True
    is_member, counts = is_child.copy(), (children == target) | is_child[numbers, children]
    is_member[numbers[counts], parents[counts]] = True
    is_member[:, target] = False
    return SUREST * is_member.mean(axis=0)


def settled_arrows(consensus: Consensus) -> np.ndarray:
    """`[a, b]`: the link is more likely than not, and the table or the user has directed it."""
    return (consensus.confidence > 1 / 2) & (consensus.direction >= SETTLED * consensus.confidence)


def blanket_table(posterior: Posterior, target: int) -> pd.DataFrame:
    names, arrows = posterior.case.table.present.names, settled_arrows(posterior.consensus)
    is_apart = posterior.consensus.model_confidence[target] < 1 / 2
    roles = {
        "parent": arrows[:, target],
        "child": arrows[target],
        "spouse": is_apart & (arrows & arrows[target]).any(axis=1),
    }
    found = {
        "column": names,
        "probability": blanket_chances(posterior, target)[: len(names)].round(6),
        "role": np.select(list(roles.values()), list(roles), "")[: len(names)].tolist(),
    }
    others = pd.DataFrame(found).drop(target)
    return others.sort_values("probability", ascending=False, kind="stable", ignore_index=True)
