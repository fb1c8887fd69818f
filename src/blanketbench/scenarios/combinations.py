"""Which of a scenario's settings can go together."""

from typing import Any

from blanketbench.core.errors import InputError
from blanketbench.scenarios.scenario import Scenario

SOURCES = ("graph", "network", "bif", "real", "table")
BREAKING_THE_MODEL = ("factors", "weak", "uneven")
FOR_RANDOM_GRAPHS = Scenario._fields[
    Scenario._fields.index("variables") : Scenario._fields.index("visits")
]
NOT_IN_SERIES = ("mechanism", "categories", "hidden", "visits", "selection", *BREAKING_THE_MODEL)
IN_SETTINGS, NOT_IN_SETTINGS = ("intervened", "context"), ("lags", "hidden", "selection", "visits")


def check_keys(name: str, given: dict[str, Any]) -> None:
    problem = None
    if sum(source in given for source in SOURCES) != 1:
        problem = "give one of graph, network, bif, real and table"
    elif ("table" in given) != ("truth" in given):
        problem = "a table and its truth go together"
    elif "graph" not in given and (extra := [key for key in FOR_RANDOM_GRAPHS if key in given]):
        problem = f"{extra[0]} is for a random graph"
    elif "lags" in given and (extra := [key for key in NOT_IN_SERIES if key in given]):
        problem = f"{extra[0]} cannot go with lags"
    elif (designs := [key for key in IN_SETTINGS if key in given]) and (
        extra := designs[1:] + [key for key in NOT_IN_SETTINGS if key in given]
    ):
        problem = f"{extra[0]} cannot go with {designs[0]}"
    elif designs and given.get("mechanism") == "discrete":
        problem = f"the discrete mechanism cannot go with {designs[0]}"
    if problem:
        raise InputError(f"config: scenarios.{name}: {problem}")
