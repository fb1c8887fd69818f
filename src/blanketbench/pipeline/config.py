"""The user's config over the defaults, checked before any job starts."""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from blanketbench.data.reading.options import UCI_ID
from blanketbench.errors import InputError
from blanketbench.pipeline.learners import Catalogue
from blanketbench.pipeline.locations import PROJECT, bundled_networks

STUDIES = ("mbr", "ranking", "validation", "guided", "evaluate")


def resolve_config(given: Mapping[str, Any], project: Path = PROJECT) -> dict[str, Any]:
    defaults, schema = (
        yaml.safe_load((project / path).read_bytes())
        for path in ("config/config.yaml", "workflow/schemas/config.schema.yaml")
    )
    # Through JSON, so that every key is a string and no two entries share an object.
    merged = _merge(*json.loads(json.dumps([defaults, given], default=str)))
    config = _typed(merged, schema)
    error = best_match(Draft202012Validator(schema).iter_errors(config))
    if error:
        raise InputError(_one_line(error))
    _check_selections(config)
    return config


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


def suggest(name: str, known: list[str]) -> str:
    close = get_close_matches(name, known, 1, 0.75)
    return (f"did you mean {close[0]}? " if close else "") + f"choose from {', '.join(known)}"


def _check_selections(config: dict[str, Any]) -> None:
    studies = {name: part for name, part in config.items() if name in STUDIES}
    for study, settings in studies.items():
        for catalogue in ("datasets", "learners", "rankers"):
            for name in settings.get(catalogue, ()):
                if name not in config[catalogue]:
                    hint = suggest(name, list(config[catalogue]))
                    raise InputError(f"config: {study}.{catalogue}: unknown name {name!r}; {hint}")
    for name in config["validation"]["networks"]:
        path = config["networks"].get(name, {}).get("bif")
        if name not in config["networks"] and name not in (known := bundled_networks(".bif.gz")):
            hint = suggest(name, [*config["networks"], *known])
            raise InputError(f"config: validation.networks: unknown name {name!r}; {hint}")
        _check_file(f"networks.{name}.bif", path)
    for name in config["guided"]["gaussian_networks"]:
        if name not in (known := bundled_networks(".json")):
            hint = suggest(name, list(known))
            raise InputError(f"config: guided.gaussian_networks: unknown name {name!r}; {hint}")
    for key in ("table", "truth"):
        if not re.fullmatch(UCI_ID, path := config["evaluate"][key] or ""):
            _check_file(f"evaluate.{key}", path)
    for name, ranker in config["rankers"].items():
        package = ranker["regressor"].partition(".")[0]
        is_here = Path(package).is_dir() or Path(f"{package}.py").is_file()
        if not (is_here or find_spec(package)):
            raise InputError(f"config: rankers.{name}.regressor: {package} is not installed")
    catalogue_of_learners = Catalogue(config)
    for settings in studies.values():
        catalogue_of_learners.check_available(settings.get("learners", ()))


def _check_file(key: str, path: str | None) -> None:
    if path and not Path(path).is_file():
        raise InputError(f"config: {key}: there is no file {path}")
