"""A ranker's settings. This module stays quick to import."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from blanketbench.core.option import Option, Watch, count

Impact = Literal["median", "shuffle"]


class RankerSettings(NamedTuple):
    """A `regressor`, whose inputs are ranked by what it loses without each, or a `function`."""

    regressor: Annotated[
        str | None,
        Option("The import path of a class with `fit` and `predict`", pattern=r"^\w+(\.\w+)+$"),
    ] = None
    options: Annotated[
        Mapping[str, Any], Option("Keywords for that class or function; a list is a sweep")
    ] = {}
    runs: Annotated[int, count("Fits whose impacts are averaged", swept=True)] = 1
    impact: Annotated[Impact | None, Option("Overrules the general key", swept=True)] = None
    watch: Watch = ()
    function: Annotated[
        str | None,
        Option(
            "`FILE.py:FUNCTION` of `(X, y, seed)`, which scores X's columns", pattern=r"^.+:\w+$"
        ),
    ] = None
