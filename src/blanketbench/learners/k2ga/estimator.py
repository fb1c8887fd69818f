"""K2GA as an estimator and as a learner."""

import secrets
from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd

from blanketbench.core.errors import require_whole
from blanketbench.core.knowledge import Knowledge
from blanketbench.learners.codes import encode
from blanketbench.learners.interface import Edges, to_edges
from blanketbench.learners.k2ga.engine import Engine
from blanketbench.learners.k2ga.exact import k2_score
from blanketbench.learners.probed import ProbeRunner


class K2GA:
    """Learn a Bayesian network's structure from a table of categories.

    After `fit`, `edges_` lists (parent, child) by column name, and `score_` is that graph's K2
    score in natural logarithms. Called as `model(frame, seed)`, it is a learner for `mbr`.

    Examples
    --------
    >>> edges = bb.K2GA().fit(frame > 0).edges_
    >>> {"rain", "soil"} in map(set, edges)
    True
    """

    def __init__(
        self,
        generations: int = 100,
        population: int = 20,
        max_parents: int = 3,
        random_state: int | None = 0,
    ) -> None:
        self.generations = generations
        self.population = population
        self.max_parents = max_parents
        self.random_state = random_state

    def __repr__(self) -> str:
        settings = ("generations", "population", "max_parents", "random_state")
        return f"K2GA({', '.join(f'{name}={getattr(self, name)!r}' for name in settings)})"

    def fit(self, frame: pd.DataFrame) -> Self:
        """Learn from a data frame with no missing values. Integers count as categories."""
        seed = secrets.randbits(63) if self.random_state is None else self.random_state
        codes, names = encode(frame), frame.columns.tolist()
        graph = self._learn(codes, names, seed)
        self.edges_ = to_edges(graph, names)
        self.score_ = k2_score(codes, graph)
        return self

    def __call__(self, frame: pd.DataFrame, seed: int) -> Edges:
        codes, names = encode(frame), frame.columns.tolist()
        return to_edges(self._learn(codes, names, seed), names)

    def _learn(self, codes: np.ndarray, names: list[str], seed: int) -> np.ndarray:
        self._check_settings()
        require_whole("random_state", seed, 0)
        knowledge = self._knowledge()
        permitted, required = knowledge.matrices(names) if any(knowledge) else (None, None)
        engine = Engine(codes, self.max_parents, permitted=permitted, required=required)
        return engine.search(self.generations, self.population, [int(seed) % 2**64])[0][0]

    def _knowledge(self) -> Knowledge:
        return Knowledge()

    def _probe_runner(self, frame: pd.DataFrame) -> ProbeRunner:
        self._check_settings()
        engine = Engine(encode(frame), self.max_parents, probed=True)

        def run(column: np.ndarray, position: int, seeds: Sequence[int]) -> np.ndarray:
            engine.plant(column, position)
            return engine.search(self.generations, self.population, seeds)[0]

        return run

    def _check_settings(self) -> None:
        require_whole("generations", self.generations, 0)
        require_whole("population", self.population, 1)
        require_whole("max_parents", self.max_parents, 0)


class InformedK2GA(K2GA):
    """K2GA within the user's knowledge, as the workflow runs it."""

    def __init__(self, knowledge: Knowledge | None = None, **settings: int) -> None:
        super().__init__(**settings)
        self.knowledge = knowledge or Knowledge()

    def _knowledge(self) -> Knowledge:
        return self.knowledge
