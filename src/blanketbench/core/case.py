"""What learners are compared on, whether it is the user's table or a scenario's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blanketbench.core.graph import Graph
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.row_filter import RowFilter
from blanketbench.core.series import rows_with_past
from blanketbench.core.table import Table


class Dependence(NamedTuple):
    """How rows are tied to each other. All but `inflation` have a number for each row."""

    blocks: np.ndarray | None = None  # a fold leaves out a run of these, whole
    groups: np.ndarray | None = None  # only what varies within these counts
    steps: np.ndarray | None = None  # of time; different groups' steps lie far apart
    inflation: np.ndarray | None = None  # [a, b]: how much the ties overstate a link's evidence
    periods: np.ndarray | None = None  # of a panel: only what varies within these counts, too
    absorbed: np.ndarray | None = None  # [kind, row] of further fixed effects

    def take(self, rows: np.ndarray) -> "Dependence":
        by_row = self._replace(inflation=None)._asdict()
        return self._replace(
            **{name: ties[..., rows] for name, ties in by_row.items() if ties is not None}
        )

    @property
    def fixed_effects(self) -> np.ndarray | None:
        """As `less_group_means` takes them."""
        kinds = [kind for kind in (self.groups, self.periods, self.absorbed) if kind is not None]
        return np.vstack(kinds) if len(kinds) > 1 else next(iter(kinds), None)

    @property
    def usual_inflation(self) -> float:
        return 1.0 if self.inflation is None else float(np.median(self.inflation))


class Design(NamedTuple):
    """What a study's design says of each row, beside its columns."""

    weights: np.ndarray | None = None
    clusters: np.ndarray | None = None
    times: np.ndarray | None = None  # of follow-up
    events: np.ndarray | None = None  # 1 if that ended in the event, and 0 if it was censored

    def take(self, rows: np.ndarray) -> "Design":
        return Design(*(None if part is None else part[rows] for part in self))


class Aside(NamedTuple):
    """What a file says of one of its columns, beyond what the table holds.

    The `kind` of a column that is not in the table is the one that `inspect` prints, or the option
    that took it, or "unreadable". Of one that is, a "limit" is -1 or 1 where a cell was written as
    `<0.3` or `>150`; a "code" has the values, such as 999, that were taken for gaps;
    a "merged" one had several spellings; and the user said that a "continuous" one has amounts.
    """

    name: str
    kind: str
    note: str = ""
    values: np.ndarray | None = None  # by row; the numbers of an id's values, or a date's seconds
    labels: Sequence[str] = ()  # an event's values, with the one that means the event last

    def take(self, rows: np.ndarray) -> "Aside":
        return self if self.values is None else self._replace(values=self.values[rows])


class AllRows(NamedTuple):
    """A user's whole table, of which a case may hold only a sample."""

    table: Table
    dependence: Dependence
    numbers: np.ndarray  # of each row, from 1
    lines: np.ndarray  # of each row, in its file
    design: Design = Design()
    knowledge: Knowledge = Knowledge()  # also of the columns that the graph cannot hold
    are_lags_given: bool = False  # by the user, and not chosen from the data
    aside: Sequence[Aside] = ()
    vouched: Sequence[float] = ()  # the numbers that --not-na says are values

    @property
    def has_past(self) -> np.ndarray:
        """In the other rows of a series, only the present columns mean anything."""
        if self.dependence.steps is None or not self.table.lags:
            return np.ones(self.table.rows, bool)
        return rows_with_past(self.dependence.steps, self.table.lags)

    def take(self, rows: np.ndarray) -> "AllRows":
        return self._replace(
            table=self.table.take(rows),
            dependence=self.dependence.take(rows),
            numbers=self.numbers[rows],
            lines=self.lines[rows],
            design=self.design.take(rows),
            aside=[column.take(rows) for column in self.aside],
        )


class Case(NamedTuple):
    table: Table
    truth: Graph | None = None
    knowledge: Knowledge = Knowledge()
    dependence: Dependence = Dependence()
    has_hidden: bool = False  # the truth is of a system in which some causes have no column
    # [column, row] of the rows beyond `table`: its row with the nearest value, or -1 in a gap
    further: np.ndarray | None = None
    row_filter: RowFilter | None = None  # for dependent rows that no flag declares
    wholes: Sequence[Sequence[int]] = ()  # each: columns that add up to the same in every row

    @property
    def known(self) -> Knowledge:
        """The user's knowledge, and that nothing changes the past."""
        return self.knowledge._replace(given=self.table.given)

    @property
    def constraints(self) -> tuple[np.ndarray, np.ndarray]:
        """The permitted and the required edges."""
        return self.known.matrices(self.table.names)

    def among_present(self, graph: np.ndarray) -> np.ndarray:
        """Without the flags of experiments, which a user's true graph does not hold."""
        size = len(self.truth.names) if self.truth else len(graph)
        return graph[:size, :size]

    @property
    def learners_table(self) -> Table:
        groups = self.dependence.fixed_effects
        return self.table if groups is None else self.table.within(groups)
