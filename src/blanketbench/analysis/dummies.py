"""The dummies of one category, joined into one column for the graph."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pandas as pd

from blanketbench.checks.warning import flag, some_of
from blanketbench.core.table import Bins, Column, Scale, Table
from blanketbench.reading.description import LEVEL_OF
from blanketbench.reading.tables import ReadTable

PREFIX = re.compile(r"(.+?)\s?[_.:=\[].+")  # as pandas, Stata and patsy name them
TELLING_OVERLAP = 5  # rows that chance would give two of them; it gives none once in 150 times


def with_dummies_joined(read: ReadTable, named: Collection[str]) -> ReadTable:
    """A set stays apart if the user `named` one of it."""
    spelt = {" ".join(name.split()).casefold() for name in named}
    flags = [column for column in read.table.columns if column.levels.tolist() == [0, 1]]
    for dummies in _sets([column for column in flags if column.scale == Scale.BINARY]):
        is_named = any(column.name.casefold() in spelt for column in dummies)
        if not is_named and len(dummies) < len(read.table.columns):
            read = _joined(read, dummies)
    return read


def _sets(flags: list[Column]) -> Iterator[list[Column]]:
    """Exactly one is on in each row; or they share a prefix, and two are never on together."""
    by_prefix: dict[str, list[Column]] = {}
    for column in flags:
        if found := PREFIX.fullmatch(column.name):
            by_prefix.setdefault(found[1], []).append(column)
    for dummies in by_prefix.values():
        counts = np.sum([column.values == 1 for column in dummies], axis=1)
        by_chance = (counts.sum() ** 2 - counts @ counts) / (2 * len(dummies[0].values))
        if _count_on(dummies).max() == 1 and by_chance >= TELLING_OVERLAP:
            flags = [column for column in flags if column not in dummies]
            yield dummies
    left = sorted(flags, key=lambda column: (-np.nansum(column.values), column.name))
    while left:
        dummies, is_on = [], np.zeros(len(left[0].values), bool)
        for column in left:
            if not is_on[column.values == 1].any():
                dummies.append(column)
                is_on |= column.values == 1
        is_whole = len(dummies) > 2 and (is_on | dummies[0].gaps).all()
        left = [column for column in left if column not in (dummies if is_whole else left[:1])]
        if is_whole:
            yield [column for column in flags if column in dummies]


def _count_on(dummies: list[Column]) -> np.ndarray:
    return np.sum([column.values == 1 for column in dummies], axis=0)


def _category(dummies: list[Column], taken: list[str]) -> Column:
    names = [column.name for column in dummies]
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    prefix = re.sub(r"[^\W_]*$", "", names[0][: len(list(shared))])
    name = prefix.rstrip(" _.:=[") or " / ".join(names[:3])
    while name in taken:
        name += " (joined)"
    labels = [*(own.removeprefix(prefix).rstrip("]") for own in names), "(none of these)"]
    states = np.argmax([*(column.values == 1 for column in dummies), ~dummies[0].gaps], axis=0)
    is_unknown = np.any([column.gaps for column in dummies], axis=0) & (_count_on(dummies) == 0)
    used, values = np.unique(states[~is_unknown]), np.where(is_unknown, np.nan, states)
    scale = Scale.NOMINAL if len(used) > 2 else Scale.BINARY
    return Column(name, scale, values, {float(state): labels[state] for state in used})


def _joined(read: ReadTable, dummies: list[Column]) -> ReadTable:
    names, described = [column.name for column in dummies], read.columns.copy()
    category = _category(dummies, described["column"].tolist())
    described.loc[described["column"].isin(names), ["kind", "note"]] = (
        "dummy",
        LEVEL_OF.format(category.name),
    )
    facts = "categorical", len(category.levels), category.gaps.sum(), "", category.scale.value
    row = pd.DataFrame([[category.name, *facts]], columns=described.columns)
    note = (
        f"{some_of(names)} are dummies of one category, so they are one column, "
        f"{category.name!r}. {flag('categorical', names[0])} keeps them apart."
    )
    return read._replace(
        table=_in_their_place(read.table, names, category),
        columns=pd.concat([described, row], ignore_index=True),
        notes=[*read.notes, note],
        warnings=[warning for warning in read.warnings if not set(warning.columns) & set(names)],
        for_plan=[aside for aside in read.for_plan if aside.name not in names],
    )


def _in_their_place(table: Table, names: list[str], category: Column) -> Table:
    fewer = table.select(np.flatnonzero(~np.isin(table.names, names[1:])))
    place, codes, labels = fewer.names.index(names[0]), fewer.bins.codes, fewer.bins.labels
    codes[place] = Bins.of([category], 2).codes[0]
    labels[place] = [*category.labels.values(), *["(missing)"] * int(category.gaps.any())]
    columns = [category if column.name == names[0] else column for column in fewer.columns]
    return replace(fewer, columns=columns)
