"""The user's config over the defaults, checked before any job starts."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, reduce
from typing import Annotated, Any

import yaml
from pydantic import Field, TypeAdapter

from blanketbench.core.locations import PROJECT
from blanketbench.core.option import NAME
from blanketbench.learners.catalogue import built_in_learners
from blanketbench.pipeline.schema import checked, mapping_type
from blanketbench.pipeline.settings import CATALOGUES, SECTIONS, Config

Name = Annotated[str, Field(pattern=NAME)]
# An entry with one of these keys, and any scenario, inherits nothing from a default of its name.
OF_ITS_OWN = {
    "learners": ["function", "command"],
    "rankers": ["function"],
    "datasets": ["table"],
    "scenarios": [],
}


@cache
def config_schema() -> TypeAdapter:
    kinds = {name: dict[Name, mapping_type(entry)] for name, entry in CATALOGUES.items()}  # type: ignore[misc]
    kinds |= {name: mapping_type(section) for name, section in SECTIONS.items()}
    parts = {
        name: Annotated[kind, Field({}, validate_default=True)] for name, kind in kinds.items()
    }
    return TypeAdapter(mapping_type(Config, True, **parts))


def resolve_config(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Each layer overrules those before it."""
    # Through JSON, so that every key is a string and no two entries share an object.
    defaults, *plain = json.loads(json.dumps([_defaults(), *layers], default=str))
    given = reduce(_merge, plain)
    for catalogue, keys in OF_ITS_OWN.items():
        chosen = given.get(catalogue)
        for name, entry in chosen.items() if isinstance(chosen, dict) else ():
            if isinstance(entry, dict) and (not keys or any(map(entry.get, keys))):
                defaults[catalogue].pop(name, None)
    merged = _merge(defaults, given)
    config = checked(config_schema(), merged, lambda path: f"config: {'.'.join(path)}".rstrip(": "))
    return config | {name: _in_order(config[name]) for name in ("learners", "rankers")}


def with_numbers(config: dict[str, Any], on_command_line: Mapping[str, Any]) -> dict[str, Any]:
    """Within `--config`, every value is text. Options that we pass on have no declared type."""
    passed_on = config.keys() & {"learners", "rankers"}
    return config | {key: _typed(config[key], on_command_line.get(key)) for key in passed_on}


def _typed(config: Any, on_command_line: Any) -> Any:
    if isinstance(config, dict) and isinstance(on_command_line, dict):
        return {key: _typed(value, on_command_line.get(key)) for key, value in config.items()}
    if isinstance(config, list) and config == on_command_line:
        return [_typed(item, item) for item in config]
    if isinstance(config, str) and config == on_command_line:
        with suppress(ValueError):
            return json.loads(config.lower().replace("none", "null"), parse_constant=str)
    return config


@cache
def _defaults() -> dict[str, Any]:
    catalogues = yaml.safe_load((PROJECT / "config/catalogues.yaml").read_bytes())
    return config_schema().validate_python(catalogues | {"learners": built_in_learners()})


def _merge(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: _merge(base.get(key), value) for key, value in over.items()}


def _in_order(catalogue: dict[str, Any]) -> dict[str, Any]:
    """So that the order of an entry's keys reruns nothing."""
    return {name: json.loads(json.dumps(e, sort_keys=True)) for name, e in catalogue.items()}
