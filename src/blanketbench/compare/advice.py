"""What a comparison concludes. Reading it needs none of the compiled code that makes it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.graph import blankets
from blanketbench.measures.accuracy import f1

COMPARED_DRAWS = 100


class Consensus(NamedTuple):
    dag: np.ndarray
    graph: np.ndarray  # its arrows are those that the data or the knowledge settle
    confidence: np.ndarray  # that two columns are adjacent
    proposed: np.ndarray  # the pairs that any learner joined
    direction: np.ndarray  # [a, b]: that a → b
    sign: np.ndarray  # of each link: 1 if the two rise together, -1 if not, 0 if neither is so
    strength: np.ndarray  # of each link, as a partial correlation
    draws: np.ndarray  # [edge] = draw, parent, child
    draw_count: int

    def dags(self, most: int) -> np.ndarray:
        """Matrices of so many draws, evenly spread."""
        step = -(-self.draw_count // most)
        dags = np.zeros((-(-self.draw_count // step), *self.dag.shape), bool)
        draw, parent, child = self.draws[self.draws[:, 0] % step == 0].T
        dags[draw // step, parent, child] = True
        return dags

    def agreement(self, graphs: list[np.ndarray]) -> np.ndarray:
        """`[graph, draw]`: the blanket F1 that it would have, were that draw the true DAG."""
        own = np.array([blankets(graph) for graph in graphs])
        return np.transpose([f1(own, blankets(dag)) for dag in self.dags(COMPARED_DRAWS)])


class Advice(NamedTuple):
    scores: pd.DataFrame  # one row for each learner
    records: pd.DataFrame  # one row for each learner and probe
    consensus: Consensus
    beats_empty: bool
