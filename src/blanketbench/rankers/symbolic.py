"""Symbolic regression by genetic programming, with linear scaling (Keijzer, 2003).

It follows the settings of Operon (Burlacu, Kronberger and Kommenda), which the tests compare it to.
"""

from typing import Self

import numpy as np

from blanketbench.core.errors import require_whole
from blanketbench.rankers.formulas.breeding import Chance, Problem, breed, problem_of
from blanketbench.rankers.formulas.formula import NODE, VARIABLE, values_of


class SymbolicRegression:
    def __init__(
        self, population: int = 500, generations: int = 50, length: int = 25, random_state: int = 0
    ) -> None:
        self.population = population
        self.generations = generations
        self.length = length
        self.random_state = random_state

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> Self:
        require_whole("population", self.population, 1)
        require_whole("length", self.length, 1)
        centred = target - target.mean()
        self.formula_, fitness = self._evolve(problem_of(inputs, target, self.length))
        self.used_inputs_ = np.unique(
            self.formula_["variable"][self.formula_["symbol"] == VARIABLE]
        )
        self.line_ = np.array([0, target.mean()])
        if fitness > 0:
            values = self._values(inputs)
            slope = (values - values.mean()) @ centred / (values.var() * len(target))
            self.line_ = np.array([slope, target.mean() - slope * values.mean()])
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        slope, intercept = self.line_
        return (
            slope * self._values(inputs) + intercept if slope else np.full(len(inputs), intercept)
        )

    def _evolve(self, problem: Problem) -> tuple[np.ndarray, float]:
        """The best formula, and its squared correlation with the target."""
        rng = np.random.default_rng(self.random_state)
        state, normals = rng.integers(2**63, size=1, dtype=np.uint64), rng.normal(size=2**12)
        chance = Chance(state, normals, len(problem.branches.inputs))
        young = np.zeros((self.population + 2, self.length), NODE)
        young_fitness = np.zeros(self.population)
        parents, fitness = young[:0], young_fitness[:0]
        for _ in range(self.generations + 1):
            breed(parents, young, young_fitness, problem, chance)
            fitness = np.concatenate([fitness[:1], young_fitness])  # the best parent lives on
            kept = np.argsort(-fitness, kind="stable")[: self.population]
            # As whole numbers, since records are copied one field at a time.
            pool = np.concatenate([parents[:1].view(np.int64), young.view(np.int64)])
            parents, fitness = pool.take(kept, 0).view(NODE), fitness[kept]
        return parents[0, : parents[0, 0]["size"]], fitness[0]

    def _values(self, inputs: np.ndarray) -> np.ndarray:
        return values_of(self.formula_, inputs).astype(float)
