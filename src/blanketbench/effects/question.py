"""What a user can ask of a table. This module stays quick to import."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from blanketbench.core.drawn import Drawn
from blanketbench.core.option import Option


class Question(NamedTuple):
    """What you ask."""

    outcome: Annotated[str | None, Option("What predicts this column, and what affects it")] = None
    exposure: Annotated[str | None, Option("Estimate this column's effect, on all rows")] = None
    dag: Annotated[
        Drawn | None, Option("Your own graph, to check", "FILE", given_as=str | None)
    ] = None
    hidden: Annotated[bool, Option("Allow for causes that the table lacks")] = False
    adjust: Annotated[
        Sequence[str], Option("These came before the exposure, and are adjusted for")
    ] = ()
    adjust_all: Annotated[bool, Option("All other columns came before the exposure")] = False
    estimand: Annotated[
        Literal["ate", "att", "overlap"],
        Option("The effect in all rows, in the exposed, or where the levels overlap"),
    ] = "ate"
    by: Annotated[str | None, Option("Also give the effect in each subgroup of this column")] = None
    horizon: Annotated[
        float | None, Option("Compare risks by this time, if not chosen from the data", "TIME")
    ] = None
    instrument: Annotated[
        str | None, Option("This column affects the outcome only through the exposure")
    ] = None
    set: Annotated[
        Mapping[str, str | float],
        Option("Simulate every column with this one so set", "COLUMN=VALUE", nargs="+"),
    ] = {}
