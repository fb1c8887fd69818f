"""How to read a table, where the user overrules our guesses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

MOST_COLUMNS, MOST_ROWS = 1000, 1_000_000
UCI_ID = r"(?i:uci:)?(\d+)"


class Reading(NamedTuple):
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    na: Sequence[str] = ()
    not_na: Sequence[str] = ()
    categorical: Sequence[str] = ()
    continuous: Sequence[str] = ()
    exclude: Sequence[str] = ()
    missing: str = "auto"
    bins: int = 3
    order: Mapping[str, Sequence[str]] = {}  # each column's levels, lowest first


class Keys(NamedTuple):
    """The columns that say how rows belong together, and how the study was designed."""

    time: str | None = None
    lags: int | None = None
    group: str | None = None
    cluster: str | None = None
    weights: str | None = None
    event: str | None = None
    intervened: str | Mapping[str, str] | None = None  # a column of names, or each flag's target
    context: Sequence[str] = ()

    @property
    def set_aside(self) -> dict[str, str]:
        """The columns that are no variables, each with its flag."""
        flags = [self.intervened] if isinstance(self.intervened, str) else self.intervened or []
        single = {
            getattr(self, key): key for key in ("time", "group", "cluster", "weights", "event")
        }
        return {name: key for name, key in single.items() if name} | dict.fromkeys(
            flags, "intervened"
        )
