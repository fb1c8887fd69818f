"""How to read a table, where the user overrules our guesses."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from blanketbench.core.option import Option

MOST_COLUMNS, MOST_ROWS = 1000, 1_000_000
UCI_ID = r"(?i:uci:)?(\d+)"


class Reading(NamedTuple):
    """To overrule how the table is read."""

    encoding: Annotated[
        str | None, Option("The file's encoding, such as utf-8, cp1252 or shift-jis", "NAME")
    ] = None
    separator: Annotated[
        str | None,
        Option(
            "The character between cells; the flag also takes tab or space",
            "CHARACTER",
            pattern='^[^"\r\n]$',
        ),
    ] = None
    decimal: Annotated[Literal[".", ","] | None, Option("The decimal mark", ".|,")] = None
    sheet: Annotated[
        str | None, Option("The sheet of a workbook; by default its largest", "NAME")
    ] = None
    header: Annotated[bool | None, Option("Whether the first row has names")] = None
    skip_rows: Annotated[
        int | None, Option("The number of lines to skip above the table", least=0, most=MOST_ROWS)
    ] = None
    na: Annotated[Sequence[str], Option("Read this text as a missing value", "TEXT", nargs=1)] = ()
    not_na: Annotated[
        Sequence[str], Option("Read this text as a value, and not as missing", "TEXT", nargs=1)
    ] = ()
    categorical: Annotated[
        Sequence[str], Option("Read this column as categories, exactly as written", nargs=1)
    ] = ()
    continuous: Annotated[Sequence[str], Option("Read this column as continuous", nargs=1)] = ()
    exclude: Annotated[Sequence[str], Option("Leave this column out", nargs=1)] = ()
    missing: Annotated[
        Literal["auto", "drop", "category"],
        Option("Impute missing values, drop their rows, or make them a category"),
    ] = "auto"
    bins: Annotated[
        int,
        Option("Bins for a continuous column, where a learner needs categories", least=2, most=50),
    ] = 3
    order: Annotated[
        Mapping[str, Sequence[str]],
        Option("A column's levels, lowest first", ("COLUMN", "LEVEL"), nargs="+"),
    ] = {}


class Keys(NamedTuple):
    """How rows belong together, and how the study was designed."""

    time: Annotated[str | None, Option("The rows are a series, in the order of this column")] = None
    lags: Annotated[
        int | None,
        Option(
            "The longest lag, in time steps; by default chosen from the data", least=1, most=499
        ),
    ] = None
    group: Annotated[
        str | None, Option("Compare rows only within each person, site or batch (fixed effects)")
    ] = None
    cluster: Annotated[str | None, Option("Cluster the standard errors by this column")] = None
    weights: Annotated[str | None, Option("The column of sampling weights")] = None
    event: Annotated[
        str | None, Option("The event indicator, where the outcome is a censored time to event")
    ] = None
    event_value: Annotated[
        str | None, Option("The indicator's value that means the event, and not censoring", "VALUE")
    ] = None
    intervened: Annotated[
        str | Mapping[str, str] | None,
        Option(
            "A column that names each row's intervention targets, or indicators with theirs",
            "COLUMN|FLAG=TARGET",
            nargs="+",
        ),
    ] = None
    context: Annotated[
        Sequence[str],
        Option("Context variables, such as sites or conditions, with unknown targets"),
    ] = ()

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
