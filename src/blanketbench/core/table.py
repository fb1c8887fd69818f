"""A table that knows its columns' scales and gaps, and the views of it that learners take."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES, bin_column
from blanketbench.core.centring import less_group_means
from blanketbench.core.knowledge import Given

CONTINUOUS_SHARE, FEWEST_CONTINUOUS = 0.75, 3


class Scale(StrEnum):
    BINARY = "binary"
    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    COUNT = "count"
    REAL = "real"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    scale: Scale
    values: np.ndarray  # numbers as written, or a word's place among the levels; NaN in a gap
    labels: Mapping[float, str] = field(default_factory=dict)  # each value's word, if it has one

    @property
    def gaps(self) -> np.ndarray:
        return np.isnan(self.values)

    @cached_property
    def levels(self) -> np.ndarray:
        """The values that occur, in order."""
        return np.unique(self.values[~self.gaps])

    @property
    def is_category(self) -> bool:
        return self.scale in (Scale.BINARY, Scale.NOMINAL, Scale.ORDINAL)

    @property
    def is_measurement(self) -> bool:
        """Numbers that are too many to be the states of a probability table."""
        if self.scale == Scale.COUNT:
            return len(self.levels) > MOST_NUMBERED_CATEGORIES
        return self.scale == Scale.REAL

    def label(self, value: float) -> str:
        return self.labels.get(value, f"{value:g}")

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows])

    def places(self) -> np.ndarray:
        """Each row's place among the levels, or -1 in a gap."""
        return np.where(self.gaps, -1, np.searchsorted(self.levels, self.values))


@dataclass(frozen=True, eq=False)
class Bins:
    """The table as states, for the learners that need complete rows of categories."""

    codes: np.ndarray  # [column, row]
    labels: list[list[str]]  # [column, state]
    rows: np.ndarray  # the rows that those learners get; in the others a gap has no label

    @classmethod
    def of(cls, columns: list[Column], count: int) -> Self:
        """A gap is a state of its own."""
        codes, labels = [], []
        for column in columns:
            known, states = ~column.gaps, np.zeros(len(column.values), np.int32)
            if column.is_measurement and known.any():
                states[known] = bin_column(column.values[known], count)[0]
            else:
                states[known] = column.places()[known]
            states[~known] = states.max() + 1
            codes.append(states)
            labels.append([str(state) for state in range(states.max() + 1)])
        return cls(np.array(codes), labels, np.ones(len(codes[0]), bool))


class Origin(NamedTuple):
    name: str  # of the user's column; empty for a part of the calendar
    lag: int


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    bins: Bins
    given: tuple[Given, ...] = ()  # in a series or an experiment, these are the last columns

    @classmethod
    def from_columns(cls, columns: list[Column], bins: int = 3) -> Self:
        return cls(columns, Bins.of(columns, bins))

    @classmethod
    def from_arrays(cls, names: list[str], values: np.ndarray, scale: Scale, bins: int = 3) -> Self:
        """`values[column, row]`, all on one scale."""
        pairs = zip(names, values.astype(float), strict=True)
        return cls.from_columns([Column(name, scale, cells) for name, cells in pairs], bins)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rows(self) -> int:
        return len(self.bins.rows)

    def column(self, name: str) -> Column:
        return self.columns[self.names.index(name)]

    @property
    def present(self) -> "Table":
        """The user's own columns, without their past."""
        return self.select(np.arange(len(self.columns) - len(self.given))) if self.given else self

    @property
    def lags(self) -> int:
        return max((given.lag for given in self.given), default=0)

    @property
    def was_set(self) -> dict[int, np.ndarray]:
        """For each column that an experiment set, the rows in which it did."""
        flags = (given for given in self.given if given.target)
        return {self.names.index(flag.target): self.column(flag.name).values == 1 for flag in flags}

    @property
    def origins(self) -> list[Origin]:
        present = self.names[: len(self.columns) - len(self.given)]
        return [Origin(name, 0) for name in present] + [Origin(g.origin, g.lag) for g in self.given]

    @property
    def is_continuous(self) -> bool:
        """Nearly all measurements. One column of categories never decides it."""
        measurements = sum(column.is_measurement for column in self.columns)
        return measurements >= max(FEWEST_CONTINUOUS, CONTINUOUS_SHARE * (len(self.columns) - 1))

    @property
    def is_numeric(self) -> bool:
        """Nearly all measurements, counts or ratings, which a straight line can stand for."""
        ordered = sum(column.scale not in (Scale.BINARY, Scale.NOMINAL) for column in self.columns)
        return ordered >= max(FEWEST_CONTINUOUS, CONTINUOUS_SHARE * (len(self.columns) - 1))

    def take(self, rows: np.ndarray) -> Self:
        """These rows, with the whole table's bins."""
        columns = [column.take(rows) for column in self.columns]
        bins = replace(self.bins, codes=self.bins.codes[:, rows], rows=self.bins.rows[rows])
        return replace(self, columns=columns, bins=bins)

    def recombined(self, donors: np.ndarray) -> Self:
        """Each cell comes from the row `donors[column, row]` of its own column."""
        columns = [column.take(donor) for column, donor in zip(self.columns, donors, strict=True)]
        codes = np.take_along_axis(self.bins.codes, donors, axis=1)
        return replace(self, columns=columns, bins=replace(self.bins, codes=codes))

    def select(self, places: np.ndarray) -> "Table":
        labels = [self.bins.labels[place] for place in places]
        bins = replace(self.bins, codes=self.bins.codes[places], labels=labels)
        return Table([self.columns[place] for place in places], bins)

    def with_experiments(self, was_set: Mapping[str, np.ndarray]) -> "Table":
        """Each set column gets one more parent, which says when (Mooij et al., 2020)."""
        given = tuple(Given(f"({name} was set)", target=name) for name in was_set)
        pairs = zip(given, was_set.values(), strict=True)
        flags = [Column(flag.name, Scale.BINARY, rows * 1.0) for flag, rows in pairs]
        return self.with_given(flags, given)

    def with_given(self, categories: list[Column], given: tuple[Given, ...]) -> "Table":
        added = Bins.of(categories, 2)
        codes, labels = np.vstack([self.bins.codes, added.codes]), self.bins.labels + added.labels
        return Table(self.columns + categories, Bins(codes, labels, self.bins.rows), given)

    def within(self, groups: np.ndarray) -> Self:
        """Each measurement counts from its group's mean, and is binned anew."""
        columns, codes = list(self.columns), self.bins.codes.copy()
        for place, column in enumerate(self.columns):
            if column.is_measurement:
                known, values = ~column.gaps, column.values.copy()
                values[known] = less_group_means(values[None, known], groups[..., known])[0]
                columns[place] = replace(column, scale=Scale.REAL, values=values)
                codes[place, known] = bin_column(values[known], codes[place, known].max() + 1)[0]
        return replace(self, columns=columns, bins=replace(self.bins, codes=codes))

    def numbers(self) -> np.ndarray:
        """`[column, row]`. Unordered words are their states' numbers, and a gap is the mean."""
        numbers = []
        for column, states in zip(self.columns, self.bins.codes, strict=True):
            as_states = column.labels and column.scale != Scale.ORDINAL
            values, known = states if as_states else column.values, ~column.gaps
            numbers.append(np.where(known, values, values[known].mean() if known.any() else 0.0))
        return np.array(numbers)


def varies_within(column: Column, groups: np.ndarray | None) -> bool:
    """Whether fixed effects, as `less_group_means` takes them, leave anything of it."""
    known = ~column.gaps
    places = column.places()[None, known]
    if groups is None:
        return True
    return all(less_group_means(places, kind[known]).any() for kind in np.atleast_2d(groups))
