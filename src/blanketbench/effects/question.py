"""What a user can ask of a table. This module stays quick to import."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from blanketbench.core.drawn import Drawn
from blanketbench.core.option import Option


class Question(NamedTuple):
    """What you ask."""

    outcome: Annotated[
        str | None, Option("Find what predicts this column, and what affects it")
    ] = None
    exposure: Annotated[str | None, Option("Estimate this column's effect on the outcome")] = None
    dag: Annotated[
        Drawn | None,
        Option("Your own causal graph, to test against the data", "FILE", given_as=str | None),
    ] = None
    hidden: Annotated[bool, Option("Allow for unmeasured confounders")] = False
    adjust: Annotated[
        Sequence[str], Option("Covariates: they came before the exposure, and are adjusted for")
    ] = ()
    adjust_all: Annotated[
        bool, Option("All other columns came before the exposure: adjust for them")
    ] = False
    estimand: Annotated[
        Literal["ate", "att", "overlap"],
        Option("The average effect in all rows, in the exposed, or with overlap weights"),
    ] = "ate"
    by: Annotated[str | None, Option("Also give the effect in each subgroup of this column")] = None
    horizon: Annotated[
        float | None, Option("Compare risks by this time; by default chosen from the data", "TIME")
    ] = None
    instrument: Annotated[
        str | None, Option("An instrument: it affects the outcome only through the exposure")
    ] = None
    set: Annotated[
        Mapping[str, str | float],
        Option(
            "Simulate an intervention that sets this column to this value",
            "COLUMN=VALUE",
            nargs="+",
        ),
    ] = {}
