"""The user's config over the defaults, checked before any job starts."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from blanketbench.core.errors import InputError, suggest
from blanketbench.core.locations import PROJECT
from blanketbench.learners.built_in import OPTIONS
from blanketbench.learners.catalogue import built_in_learners

FILE_KEYS = ("bif", "table", "truth")  # a scenario's other keys can be swept
JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array"}


def resolve_config(given: Mapping[str, Any], project: Path = PROJECT) -> dict[str, Any]:
    defaults, schema = _defaults_and_schema(project)
    # Through JSON, so that every key is a string and no two entries share an object.
    defaults, given = json.loads(json.dumps([defaults, given], default=str))
    chosen = given.get("learners")
    for name, entry in chosen.items() if isinstance(chosen, dict) else ():
        if isinstance(entry, dict) and entry.keys() & {"function", "command"}:
            defaults["learners"].pop(name, None)  # a user's learner may have a built-in's name
    chosen = given.get("scenarios")
    for name in chosen if isinstance(chosen, dict) else ():
        defaults["scenarios"].pop(name, None)  # or it would inherit settings that it never named
    config = _typed(_merge(defaults, given), schema)
    error = best_match(Draft202012Validator(schema).iter_errors(config))
    if error:
        raise InputError(_one_line(error))
    return config


@cache
def _defaults_and_schema(project: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The files, with what follows from the specs."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    defaults = yaml.load((project / "config/config.yaml").read_bytes(), loader)
    schema = yaml.load((project / "workflow/schemas/config.schema.yaml").read_bytes(), loader)
    defaults["learners"] = _merge(built_in_learners(), defaults["learners"])
    options = schema["properties"]["learners"]["additionalProperties"]["properties"]
    for name, option in OPTIONS.items():
        options[name] = _or_a_list({"description": option.words, **option.schema})
    settings = schema["properties"]["scenarios"]["additionalProperties"]["properties"]
    settings |= {
        key: _or_a_list(setting) for key, setting in settings.items() if key not in FILE_KEYS
    }
    for study in defaults.keys() - schema["properties"].keys():
        types = {key: {"type": JSON_TYPES[type(value)]} for key, value in defaults[study].items()}
        schema["properties"][study] = {"additionalProperties": False, "properties": types}
    return defaults, schema


def _or_a_list(schema: dict[str, Any]) -> dict[str, Any]:
    if "enum" in schema:
        return {"anyOf": [schema, {"type": "array", "items": schema}]}
    return schema | {"type": [schema["type"], "array"], "items": schema}


def _merge(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: _merge(base.get(key), value) for key, value in over.items()}


def _typed(value: Any, schema: Any) -> Any:
    """Read numbers and booleans that arrive as text: YAML's `1e-3`, and all nested `--config`."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, dict):
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: _typed(item, known.get(key, other)) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item, schema.get("items")) for item in value]
    kinds = schema.get("type", ())
    if isinstance(value, str) and any(kind in kinds for kind in ("integer", "number", "boolean")):
        try:
            value = json.loads(value.lower(), parse_constant=str)
        except ValueError:
            return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if "number" in kinds:
            return float(value)
        if "integer" in kinds and float(value).is_integer():
            return int(value)
    return value


def _one_line(error: ValidationError) -> str:
    path = [str(key) for key in error.absolute_path]
    if error.validator == "additionalProperties":
        known = list(error.schema["properties"])
        key = next(key for key in error.instance if key not in known)
        return f"config: unknown key {'.'.join([*path, key])}; {suggest(key, known)}"
    return f"config: {'.'.join(path)}: {error.message}"
