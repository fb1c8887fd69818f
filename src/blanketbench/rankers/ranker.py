"""A ranker's settings. This module stays quick to import."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from blanketbench.core.option import Option, Watch, count

Impact = Literal["median", "shuffle"]


class RankerSettings(NamedTuple):
    """A regressor, whose inputs are ranked by what it loses without each."""

    regressor: Annotated[
        str, Option("The import path of a class with `fit` and `predict`", pattern=r"^\w+(\.\w+)+$")
    ]
    options: Annotated[Mapping[str, Any], Option("Keywords for that class")] = {}
    runs: Annotated[int, count("Fits whose impacts are averaged")] = 1
    impact: Annotated[Impact | None, Option("Overrules the general key")] = None
    watch: Watch = ()
