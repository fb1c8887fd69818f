"""The one state of each link's direction, which every file and view shows."""

from enum import StrEnum

import numpy as np

from blanketbench.core.graph import arrows, skeleton
from blanketbench.posterior.posterior import Consensus
from blanketbench.queries.blanket import settled_arrows


class State(StrEnum):
    SETTLED = "settled"  # one direction has at least 90% of the link's probability
    GUESS = "guess"  # the model directs it, but it may be no likelier than its reverse
    OPEN = "open"


def drawn_graph(found: Consensus) -> np.ndarray:
    """The equivalence class, and the arrows that curves or non-Gaussian residuals settle in it."""
    return found.graph & ~(settled_arrows(found) & found.dag).T


def link_states(found: Consensus) -> np.ndarray:
    """`[a, b]`, symmetric; empty where the consensus has no link."""
    drawn = arrows(drawn_graph(found))
    kinds = {
        State.SETTLED: skeleton(drawn & settled_arrows(found)),
        State.GUESS: skeleton(drawn),
        State.OPEN: skeleton(found.graph),
    }
    return np.select(list(kinds.values()), list(map(str, kinds)), "").astype(object)
