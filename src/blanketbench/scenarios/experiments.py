"""Scenarios whose rows come from several settings: experiments, or sites."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.knowledge import Given
from blanketbench.core.table import Column, Scale, Table
from blanketbench.scenarios.scenario import Scenario

SHIFTED_SHARE = 1 / 3


class Settings(NamedTuple):
    of_row: np.ndarray
    targets: list[int]  # the node that each setting sets; the last setting sets none
    shifts: np.ndarray  # [node, setting]

    @classmethod
    def draw(cls, scenario: Scenario, rows: int, rng: np.random.Generator) -> "Settings":
        nodes = scenario.variables
        targets = rng.permutation(nodes)[: scenario.intervened].tolist()
        count = scenario.context or len(targets) + 1
        is_shifted = (rng.random((nodes, 1)) < SHIFTED_SHARE) & bool(scenario.context)
        return cls(np.arange(rows) % count, targets, is_shifted * rng.normal(size=(nodes, count)))

    def was_set(self, node: int) -> np.ndarray:
        return self.of_row == (self.targets.index(node) if node in self.targets else -1)

    def added_to(self, table: Table, order: list[int]) -> Table:
        """`order` gives the node of each of the table's columns."""
        if not self.targets:
            site = Column("site", Scale.NOMINAL, self.of_row * 1.0)
            return table.with_given([site], (Given(site.name),))
        named = zip(table.names, order, strict=True)
        return table.with_experiments(
            {name: self.was_set(node) for name, node in named if node in self.targets}
        )
