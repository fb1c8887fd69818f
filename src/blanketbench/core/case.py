"""What learners are compared on, whether it is the user's table or a scenario's."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.graph import Graph
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.table import Table


class Dependence(NamedTuple):
    """How rows are tied to each other. All but `inflation` have a number for each row."""

    blocks: np.ndarray | None = None  # a fold leaves out a run of these, whole
    groups: np.ndarray | None = None  # only what varies within these counts
    steps: np.ndarray | None = None  # of time; different groups' steps lie far apart
    inflation: np.ndarray | None = None  # [a, b]: how much the ties overstate a link's evidence

    def take(self, rows: np.ndarray) -> "Dependence":
        by_row = {name: getattr(self, name) for name in ("blocks", "groups", "steps")}
        return self._replace(
            **{name: ties[rows] for name, ties in by_row.items() if ties is not None}
        )

    @property
    def usual_inflation(self) -> float:
        return 1.0 if self.inflation is None else float(np.median(self.inflation))


class AllRows(NamedTuple):
    """A user's whole table, of which a case may hold only a sample."""

    table: Table
    dependence: Dependence
    numbers: np.ndarray  # of each row, from 1
    lines: np.ndarray  # of each row, in its file


class Case(NamedTuple):
    table: Table
    truth: Graph | None = None
    knowledge: Knowledge = Knowledge()
    dependence: Dependence = Dependence()
    has_hidden: bool = False  # the truth is of a system in which some causes have no column

    @property
    def known(self) -> Knowledge:
        """The user's knowledge, and that nothing changes the past."""
        return self.knowledge._replace(given=self.table.given)

    @property
    def constraints(self) -> tuple[np.ndarray, np.ndarray]:
        """The permitted and the required edges."""
        return self.known.matrices(self.table.names)

    @property
    def learners_table(self) -> Table:
        groups = self.dependence.groups
        return self.table if groups is None else self.table.within(groups)
