"""How to read a table, where the user overrules our guesses."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from blanketbench.core.option import Option

MOST_COLUMNS, MOST_ROWS = 1000, 1_000_000
UCI_ID = r"(?i:uci:)?(\d+)"


class Reading(NamedTuple):
    """To overrule how the table is read."""

    encoding: Annotated[str | None, Option("Such as utf-8, cp1250 or shift-jis", "NAME")] = None
    separator: Annotated[
        str | None,
        Option(
            "One character; the flag also takes tab or space", "CHARACTER", pattern='^[^"\r\n]$'
        ),
    ] = None
    decimal: Annotated[Literal[".", ","] | None, Option("The decimal mark", ".|,")] = None
    sheet: Annotated[str | None, Option("A workbook's sheet, if not its largest", "NAME")] = None
    header: Annotated[bool | None, Option("Whether the first row has names")] = None
    skip_rows: Annotated[int | None, Option("Lines above the table", least=0, most=MOST_ROWS)] = (
        None
    )
    na: Annotated[Sequence[str], Option("This also means missing", "TEXT", nargs=1)] = ()
    not_na: Annotated[Sequence[str], Option("This is a value, not missing", "TEXT", nargs=1)] = ()
    categorical: Annotated[
        Sequence[str], Option("Use its values as they are written", nargs=1)
    ] = ()
    continuous: Annotated[Sequence[str], Option("Use it as real numbers", nargs=1)] = ()
    exclude: Annotated[Sequence[str], Option("Set it aside", nargs=1)] = ()
    missing: Annotated[
        Literal["auto", "drop", "category"],
        Option("Keep gaps as gaps, leave out their rows, or make them a state"),
    ] = "auto"
    bins: Annotated[int, Option("Bins for each real column", least=2, most=50)] = 3
    order: Annotated[
        Mapping[str, Sequence[str]],
        Option("A column's levels, lowest first", ("COLUMN", "LEVEL"), nargs="+"),
    ] = {}


class Keys(NamedTuple):
    """How rows belong together, and how the study was designed."""

    time: Annotated[str | None, Option("The rows are a series, in the order of this column")] = None
    lags: Annotated[
        int | None,
        Option("Steps that a cause may lie back, if not chosen from the data", least=1, most=499),
    ] = None
    group: Annotated[str | None, Option("The rows are repeats of one person, site or batch")] = None
    cluster: Annotated[str | None, Option("Rows were sampled or treated in these clusters")] = None
    weights: Annotated[str | None, Option("Each row's sampling weight")] = None
    event: Annotated[
        str | None, Option("The outcome is a time, and this column says if the event ended it")
    ] = None
    event_value: Annotated[
        str | None, Option("The value in that column which means the event", "VALUE")
    ] = None
    intervened: Annotated[
        str | Mapping[str, str] | None,
        Option(
            "A column that lists what was set in each row, or flags with their targets",
            "COLUMN|FLAG=TARGET",
            nargs="+",
        ),
    ] = None
    context: Annotated[
        Sequence[str], Option("Sites or conditions, whose targets are not known")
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
