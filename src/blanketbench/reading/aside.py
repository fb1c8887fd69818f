"""What an effect's plan must know of a file, and its table does not hold."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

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
    for name, kind, cells, note, is_spoilt, sides in judged:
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
            if sides is not None:
                yield Aside(name, "limit", values=sides)
            if codes := sentinels[name]:
                yield Aside(name, "code", values=cells.where(cells.isin(codes)).to_numpy(float))
        elif kind in ("identifier", "date", "excluded") and cells.dtype.kind == "f":
            values = cells.to_numpy(float)
            yield Aside(name, "date" if are_years(values) else kind, note, values)
        elif kind in ("identifier", "excluded"):
            ids = numbered_ids(cells)
            yield Aside(name, kind, note, np.where(ids < 0, np.nan, ids))
        else:
            seconds = None
            with suppress(InputError):
                if kind == "date":
                    times = read_times(cells.dropna(), name).values
                    seconds = np.full(len(cells), np.nan)
                    seconds[cells.notna()] = times
            yield Aside(name, "unreadable" if is_spoilt else kind, note, seconds)
