"""Symbolic regression by genetic programming, with Operon (Burlacu, Kronberger and Kommenda)."""

from typing import Self

import numpy as np

from blanketbench.errors import InputError


class SymbolicRegression:
    def __init__(
        self, population: int = 500, generations: int = 50, length: int = 25, random_state: int = 0
    ) -> None:
        try:
            from pyoperon.sklearn import SymbolicRegressor
        except ImportError:
            raise InputError(
                "the `sr` ranker needs pyoperon, which has wheels only for Linux on x86-64 and "
                "recent macOS on ARM: pip install pyoperon, or leave `sr` out of the rankers"
            ) from None
        self.model = SymbolicRegressor(
            allowed_symbols="add,sub,mul,div,exp,log,sin,cos,tanh,constant,variable",
            population_size=population,
            generations=generations,
            max_length=length,
            optimizer_iterations=0,
            max_evaluations=10**9,  # so that the generations, not this budget, end the run
            n_threads=1,
            random_state=random_state,
        )

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> Self:
        self.model.fit(inputs, target)
        read = {node.HashValue for node in self.model.model_.Nodes if node.IsVariable}
        self.used_inputs_ = [i for i, key in enumerate(self.model.variables_) if key in read]
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return self.model.predict(inputs)
