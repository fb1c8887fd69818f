"""What an effect's plan must know of a file, and its table does not hold."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from blanketbench.core.case import Aside
from blanketbench.core.errors import InputError
from blanketbench.reading.columns import USED, Judged
from blanketbench.reading.design import event_values, is_event_stated
from blanketbench.reading.identifiers import numbered_ids
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.times import are_years, read_times

STATED = "stated"  # the note of an event whose value is beyond doubt


def kept_aside(
    judged: list[Judged], sentinels: Mapping[str, list[float]], keys: Keys, reading: Reading
) -> Iterator[Aside]:
    for name, kind, cells, note, is_spoilt, sides, spellings in judged:
        note = note.removeprefix("set aside: ")
        if name == keys.event:
            levels = event_values(cells, keys, reading)
            stated = STATED * is_event_stated(levels, keys, reading)
            yield Aside(name, "event", stated, labels=levels)
        elif name in keys.set_aside:
            yield Aside(name, keys.set_aside[name])
        elif kind in USED:
            if name in reading.continuous:
                yield Aside(name, "continuous")
            if spellings is not None:
                yield Aside(name, "merged", note, pd.factorize(spellings)[0] * 1.0)
            if sides is not None:
                yield Aside(name, "limit", values=sides)
            if codes := sentinels[name]:
                yield Aside(name, "code", values=cells.where(cells.isin(codes)).to_numpy(float))
        elif kind in ("identifier", "date", "excluded") and cells.dtype.kind == "f":
            values = cells.to_numpy(float)
            yield Aside(name, "date" if are_years(values) else kind, note, values)
        elif kind in ("identifier", "excluded"):
            yield _ids(name, kind, note, cells)
        elif kind == "date":
            yield _date(name, cells)
        else:
            yield Aside(name, "unreadable" if is_spoilt else kind, note)


def _date(name: str, cells: pd.Series) -> Aside:
    """Dates whose order is unclear still tell periods apart."""
    seconds = np.full(len(cells), np.nan)
    try:
        seconds[cells.notna()] = read_times(cells.dropna(), name).values
    except InputError:
        if cells.nunique() > len(cells) / 2:
            return Aside(name, "unreadable", "its dates are unclear; write them as year-month-day")
        return _ids(name, "identifier", "", cells)
    return Aside(name, "date", values=seconds)


def _ids(name: str, kind: str, note: str, cells: pd.Series) -> Aside:
    ids = numbered_ids(cells)
    return Aside(name, kind, note, np.where(ids < 0, np.nan, ids))
