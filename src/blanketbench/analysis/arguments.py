"""Check what Python's callers pass, and put it as a config holds it."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.core.errors import InputError, require_whole
from blanketbench.effects.results import Question
from blanketbench.pipeline.config import resolve_config
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.sources import uci_id

PathLike = str | os.PathLike[str]


def as_list(given: Any) -> list[Any]:
    """One name may stand for a list of one."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def source_of(table: Any) -> str | pd.DataFrame:
    if not isinstance(table, pd.DataFrame | str | int | os.PathLike):
        raise InputError(f"the table must be a DataFrame or a path, not {type(table).__name__}")
    return table if isinstance(table, pd.DataFrame) else str(table)


def keys_of(**given: Any) -> Keys:
    """`given` are the fields of `Keys`."""
    if given["lags"] is not None:
        require_whole("lags", given["lags"], 1)
    for key in ("time", "group", "cluster", "weights", "event"):
        if not isinstance(given[key], str | int | None):
            raise InputError(f"--{key} takes the name of one column")
    if not isinstance(given["intervened"], str | Mapping | None):
        raise InputError("--intervened takes a column, or a mapping from each flag to its target")
    lags, context = given["lags"] and int(given["lags"]), as_list(given["context"])
    return Keys(**given)._replace(lags=lags, context=context)


def knowledge_of(require: Any, forbid: Any, tiers: Any, first: Any, last: Any) -> dict[str, Any]:
    edges = {"required": list(require), "forbidden": list(forbid)}
    return edges | {"tiers": list(tiers), "first": as_list(first), "last": as_list(last)}


def reading_of(given: Mapping[str, Any], caller: str) -> dict[str, Any]:
    reading = {}
    for key, value in given.items():
        if key not in Reading._fields:
            raise TypeError(f"{caller}() got an unexpected keyword argument {key!r}")
        if value is not None:
            is_list = Reading._field_defaults[key] == ()
            reading[key] = list(map(str, as_list(value))) if is_list else value
    return reading and resolve_config({"evaluate": {"reading": reading}})["evaluate"]["reading"]


def place_of(source: Any) -> str | None:
    """What names an input in the config. One that lives in memory has no name."""
    if not isinstance(source, str | os.PathLike):
        return None
    return str(source) if uci_id(str(source)) else str(Path(source).absolute())


def question_settings(question: Question, dag: Any) -> dict[str, Any]:
    """The config's keys for what differs from no question at all. `dag` is as it was given."""
    settings = {
        key: list(value) if key == "adjust" else value
        for key, value in question._asdict().items()
        if value != Question._field_defaults[key]
    }
    return settings | {"dag": place_of(dag)} if question.dag else settings
