"""A plan while it is made. Each step may change a column's role, and must give its reason."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from blanketbench.core.case import AllRows, Aside
from blanketbench.core.centring import less_group_means
from blanketbench.core.errors import InputError
from blanketbench.core.table import Bins, Column, Scale, Table
from blanketbench.core.words import counted
from blanketbench.effects.plan import Line, Role
from blanketbench.effects.question import Question
from blanketbench.models.regression import residuals, with_intercept

FEWEST_ROWS = 10
# A pattern is no accident if chance alone would have broken it this many times.
BEYOND_CHANCE = 10
ROWS_A_TERM = 10  # in the quick regressions that a plan looks at


class Draft:
    def __init__(self, rows: AllRows, question: Question) -> None:
        self.rows, self.question = rows, question
        self.outcome, self.exposure = question.outcome or "", question.exposure or ""
        self.lever = question.instrument or self.exposure  # whose variation gives the estimate
        self.lines: dict[str, Line] = {}
        self.doubtful: list[str] = []
        self.vouched = {*question.adjust, question.by}  # the user says that these are covariates
        self.helpers: dict[str, str] = {}  # columns of our own, with the user's that each serves
        self.fixed: list[str] = []  # in the order of the fixed effects
        self.later: list[str] = []  # by a graph, and not by the user's flags
        clusters = self.taken_by("cluster", "group") or "the clusters"
        is_clustered = rows.design.clusters is not None
        self.errors = (
            f"standard errors clustered by {clusters}" if is_clustered else "robust standard errors"
        )

    def column(self, name: str) -> Column:
        return self.rows.table.column(name)

    def having(self, role: Role) -> list[Column]:
        """The table's columns in that role."""
        columns = self.rows.table.present.columns
        return [c for c in columns if c.name in self.lines and self.lines[c.name].role == role]

    def aside(self, *kinds: str) -> list[Aside]:
        return [column for column in self.rows.aside if column.kind in kinds]

    def taken_by(self, *options: str) -> str:
        """The column that the first of these options names, or nothing."""
        return next((one.name for option in options for one in self.aside(option)), "")

    def assign(self, name: str, role: Role, reason: str) -> None:
        self.lines[name] = Line(role, reason)
        if role != Role.ADJUSTED and name in self.doubtful:
            self.doubtful.remove(name)

    def remark(self, name: str, words: str) -> None:
        role, reason = self.lines[name]
        self.lines[name] = Line(role, f"{reason}; {words}".removeprefix("; "))

    def leave_out(self, rows: np.ndarray, why: str) -> None:
        if rows.any():
            self.remark(self.outcome, f"it leaves out {counted(rows.sum(), 'row')} {why}")
            self.rows = self.rows.take(np.flatnonzero(~rows))
            for column in self.rows.table.columns:
                if column.gaps.all() and column.name not in (self.outcome, self.exposure):
                    self.blank(column, "it has no value in the rows that are used")
        outcome, exposure = self.column(self.outcome), self.column(self.exposure)
        both = ~outcome.gaps & ~exposure.gaps
        if both.sum() < FEWEST_ROWS or len(exposure.take(both).levels) < 2:
            raise InputError(
                f"--exposure: an effect needs {FEWEST_ROWS} rows that have both {exposure.name!r} "
                f"and {outcome.name!r}, at two levels or more; {both.sum():,} have both"
            )

    def put(self, column: Column) -> None:
        """In place of the table's column of that name, or else after its present ones."""
        table = self.rows.table
        columns, end = list(table.columns), len(table.columns) - len(table.given)
        if column.name in table.names:
            columns[table.names.index(column.name)] = column
            table = replace(table, columns=columns)
        else:
            columns.insert(end, column)
            labels = [*table.bins.labels[:end], [""], *table.bins.labels[end:]]
            bins = Bins(np.insert(table.bins.codes, end, 0, axis=0), labels, table.bins.rows)
            table = Table(columns, bins, table.given)
        self.rows = self.rows._replace(table=table)

    def blank(self, column: Column, reason: str) -> None:
        """Leave it out, also of the models of censoring and gaps."""
        self.put(replace(column, values=np.zeros(len(column.values))))
        if column.name in self.lines:
            self.assign(column.name, Role.LEFT_OUT, reason)

    def tie(self, **ties: np.ndarray | None) -> None:
        self.rows = self.rows._replace(dependence=self.rows.dependence._replace(**ties))

    def absorb(self, name: str, reason: str, groups: np.ndarray | None = None) -> None:
        """Make it a fixed effect. A panel's unit and period need no `groups`."""
        if groups is not None:
            earlier = self.rows.dependence.absorbed
            self.tie(absorbed=np.vstack([groups] if earlier is None else [earlier, groups]))
        self.fixed.append(name)
        self.assign(name, Role.FIXED, reason)

    def cluster(self, clusters: np.ndarray, by: str) -> None:
        design = self.rows.design._replace(clusters=np.unique(clusters, return_inverse=True)[1])
        self.rows, self.errors = self.rows._replace(design=design), f"errors clustered by {by}"

    def tells_more(self, finer: Column, coarser: Column, level: float) -> bool:
        """Whether splitting the levels of a category explains more of the outcome, by an F test."""
        outcome = self.column(self.outcome)
        known = ~(finer.gaps | coarser.gaps | outcome.gaps)
        values, both = outcome.values[None, known], [finer.take(known), coarser.take(known)]
        left, whole = (less_group_means(values, column.places()).var() for column in both)
        added, free = len(both[0].levels) - len(both[1].levels), known.sum() - len(both[0].levels)
        return (
            added > 0
            and fdtrc(added, free, (whole - left) / added / (left / free + 1e-300)) < level
        )

    def residuals(self, name: str, *others: str) -> np.ndarray:
        """Of a straight regression on the fixed effects, the covariates and these `others`."""
        target = straight([self.column(name)])[:, :1]
        terms = straight([*map(self.column, others), *self.having(Role.ADJUSTED)], len(target))
        if (fixed := self.rows.dependence.fixed_effects) is not None:
            target, terms = (less_group_means(part.T, fixed).T for part in (target, terms))
        nearest = np.argsort(-np.abs(target[:, 0] @ terms))[: len(target) // ROWS_A_TERM]
        return residuals(with_intercept(terms[:, nearest]), target[:, 0])


def straight(columns: Iterable[Column], rows: int = 0) -> np.ndarray:
    """Their straight terms, with the mean in a gap."""
    parts = [np.empty((rows, 0))] if rows else []
    for column in (column for column in columns if len(column.levels)):
        terms = column.values[:, None]
        if column.scale == Scale.NOMINAL and len(column.levels) > 1:
            terms = np.where(column.gaps[:, None], np.nan, terms == column.levels[1:])
        parts.append(np.nan_to_num((terms - np.nanmean(terms, 0)) / (np.nanstd(terms, 0) + 1e-300)))
    return np.hstack(parts)
