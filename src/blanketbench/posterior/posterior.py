"""What is fitted once, and then asked questions. It is plain data, and needs no compiled code."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from scipy.special import expit

from blanketbench.core.case import Case
from blanketbench.models.constants import PRIOR_FIT, SURE

if TYPE_CHECKING:
    import networkx


class Draws(NamedTuple):
    """DAGs from the posterior, one chain's after another's."""

    edges: np.ndarray  # [edge] = draw, parent, child
    size: int  # the number of draws
    nodes: int

    @classmethod
    def of(cls, dags: Sequence[np.ndarray], nodes: int) -> Self:
        """Each DAG is a list of (parent, child)."""
        numbered = [np.c_[np.full(len(edges), draw), edges] for draw, edges in enumerate(dags)]
        return cls(np.vstack(numbered), len(dags), nodes)

    def lists(self) -> list[np.ndarray]:
        return np.split(self.edges[:, 1:], np.searchsorted(self.edges[:, 0], range(1, self.size)))

    def shares(self) -> np.ndarray:
        """`[parent, child]`: the share of the draws that have the edge."""
        shares = np.zeros((self.nodes, self.nodes))
        np.add.at(shares, (self.edges[:, 1], self.edges[:, 2]), 1 / self.size)
        return shares

    def matrices(self, most: int) -> np.ndarray:
        """Of so many draws, evenly spread."""
        chosen = self.lists()[:: -(-self.size // most)]
        dags = np.zeros((len(chosen), self.nodes, self.nodes), bool)
        for dag, edges in zip(dags, chosen, strict=True):
            dag[tuple(edges.T)] = True
        return dags

    def networks(self) -> list["networkx.DiGraph"]:
        import networkx

        networks = [networkx.empty_graph(self.nodes, networkx.DiGraph) for _ in range(self.size)]
        for draw, parent, child in self.edges.tolist():
            networks[draw].add_edge(parent, child)
        return networks


class Ground(IntEnum):
    """What an arrow rests on."""

    NOTHING = 0
    KNOWLEDGE = 1
    COLLIDER = 2  # or anything else that follows from a link's absence
    SHAPE = 3  # of a curve, or of the noise
    EXPERIMENT = 4


class Consensus(NamedTuple):
    dag: np.ndarray
    graph: np.ndarray  # its arrows are those that the model or the knowledge settle
    confidence: np.ndarray  # the posterior probability of an edge, in either direction
    direction: np.ndarray  # [a, b]: that a → b
    sign: np.ndarray  # of each link: 1 if the two rise together, -1 if not, 0 if neither is so
    strength: np.ndarray  # of each link, as a partial correlation
    model_direction: np.ndarray  # `direction`, were the model right
    rests_on: np.ndarray  # [a, b]: the `Ground` for a → b

    @property
    def model_confidence(self) -> np.ndarray:
        return self.model_direction + self.model_direction.T


def pair_scores(consensus: Consensus, relevance: np.ndarray) -> np.ndarray:
    """`[a, b]`, from 0 to 1. The posterior is 0 for most pairs, which their relevance ranks."""
    return (consensus.model_confidence * (consensus.confidence > 0) + relevance) / 2


class Audit(NamedTuple):
    """Arrows that a search drew without the user's order, between columns that it places."""

    forwards: int = 0
    backwards: int = 0


class Doubt(NamedTuple):
    """The adjustment for misspecification. Stored studies know it by this name."""

    trust: float = 1.0  # the weight of the model's directions; the rest goes to 0.5
    kept: np.ndarray | float = 1.0  # [a, b]: of each link's confidence
    factor_columns: Sequence[int] = ()  # that one hidden factor lies behind
    audit: Audit = Audit()
    evidence: Mapping[str, float] = {}  # that the model fits, in nats, from each kind of sign

    @property
    def of_experiments(self) -> float:
        """An arrow that an experiment directs is trusted until a misfit is shown."""
        return (
            float(expit(sum(self.evidence.values()) - PRIOR_FIT)) if self.evidence else self.trust
        )

    @property
    def shows_misfit(self) -> bool:
        """A little trust is left in a table that is only too small to show a fit."""
        return not self.trust


class Pooled(NamedTuple):
    """Correlations of the straight terms, with what the model's curves explain taken out."""

    of_all_rows: np.ndarray
    of_sample: np.ndarray
    read_rows: int
    rows: float  # what they count as


class ModelState(NamedTuple):
    """With the table, this is the whole family model."""

    imputed: np.ndarray  # [column, row]: the codes of each imputation, side by side
    temperature: np.ndarray  # [a, b]: what a link's log likelihood is divided by
    is_curved: bool
    misfit_temperature: float = 1.0  # the part of a usual link's that uneven noise accounts for
    pooled: Pooled | None = None  # for a table with more rows than its case


class Convergence(NamedTuple):
    links: int  # that some chain finds more likely than not
    disputed: int  # of those: one chain is nearly sure of the link or its arrow, and another not

    @property
    def agreement(self) -> float:
        return 1 - self.disputed / max(self.links, 1)


class Posterior(NamedTuple):
    case: Case
    state: ModelState
    draws: Draws
    consensus: Consensus
    convergence: Convergence
    doubt: Doubt

    @property
    def has_sure_link(self) -> bool:
        return bool(self.consensus.model_confidence.max() > SURE)
