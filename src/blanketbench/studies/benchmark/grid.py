"""The benchmark's scenarios, with their sweeps spelt out."""

from typing import Any, NamedTuple

from blanketbench.learners.catalogue import sweep
from blanketbench.scenarios.scenario import Scenario


class Variant(NamedTuple):
    name: str  # the size is no part of it, since the tables have a column for that
    scenario: Scenario


def variants(config: dict[str, Any], name: str) -> list[Variant]:
    given = dict(config["scenarios"].get(name, {"network": name}))
    sizes = given.pop("variables", Scenario._field_defaults["variables"])
    return [
        Variant(variant_name, Scenario(**settings, variables=size))
        for variant_name, settings in sweep(name, given, "scenarios").items()
        for size in (sizes if isinstance(sizes, list) else [sizes])
    ]
