"""What will be estimated, on which rows, and why. The estimators read nothing else."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from blanketbench.checks.warning import TableWarning
from blanketbench.core.case import AllRows
from blanketbench.effects.question import Question

TOLD_BEFORE = "assumed, as you specified, to precede the exposure"


class Role(StrEnum):
    OUTCOME = "outcome"
    EXPOSURE = "exposure"
    EVENT = "event"
    INSTRUMENT = "instrument"
    WEIGHT = "weight"
    TIME = "time"
    ADJUSTED = "adjusted for"
    FIXED = "fixed effect"
    CLUSTER = "cluster"
    OPEN = "in question"
    LEFT_OUT = "left out"


class Method(StrEnum):
    AIPW = "AIPW"
    PARTIALLING = "partialling out"
    REGRESSION = "regression"
    FIXED = "fixed effects"
    UNEXPOSED = "imputation from the unexposed"
    INSTRUMENT = "instrument"
    FRONT_DOOR = "front door"
    NONE = "not identified"


class Line(NamedTuple):
    role: Role
    reason: str


class Unsettled(Exception):
    """The table cannot settle this, so there is no figure. The message says what would."""

    def __init__(self, columns: Sequence[str], message: str, kind: str = "design") -> None:
        self.warning = TableWarning(kind, columns, message)


class Plan(NamedTuple):
    rows: AllRows  # with the fixed effects, clusters and weights that hold
    question: Question
    lines: Mapping[str, Line]  # for each column of the file
    adjusted: tuple[int, ...] = ()
    method: Method = Method.NONE
    estimand: str = "ate"
    last_lag: int = 0  # that gets a figure
    doubtful: Sequence[str] = ()  # the columns that may or may not have come before the exposure
    later: Sequence[str] = ()  # those that a graph puts after it
    unsettled: TableWarning | None = None

    def place(self, name: str | None) -> int:
        return self.rows.table.names.index(name or "")
