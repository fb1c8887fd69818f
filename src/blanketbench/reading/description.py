"""How a user's table was read."""

from typing import NamedTuple

import pandas as pd

from blanketbench.checks.warning import TableWarning

LEVEL_OF = "set aside: it is a level of {!r}"  # the note of a dummy


class Description(NamedTuple):
    title: str
    notes: list[str]
    columns: pd.DataFrame
    warnings: list[TableWarning]
    rows: int = 0  # before any were sampled; formats 1 and 2 do not say
    follow_up: str | None = None  # the column of times, in a study with an event
