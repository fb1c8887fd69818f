"""Nested results as one .npz file of arrays and JSON. Opening one runs no code, unlike a pickle.

A record is stored under its class's name and its fields' names, which are therefore a format: a
new field needs a default, and a renamed one a migration.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import StrEnum
from io import BytesIO
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

# Each module's kinds of record. They are imported only when one is read.
HOMES = {
    "checks.warning": "TableWarning",
    "compare.advice": "Advice Learned Standing",
    "compare.plan": "Comparison Plan",
    "compare.rankers": "Rankings",
    "compare.runs": "Runs",
    "core.case": "AllRows Aside Case Dependence Design",
    "core.drawn": "Drawn Stated",
    "core.graph": "Graph",
    "core.knowledge": "Given Knowledge",
    "core.row_filter": "RowFilter",
    "core.table": "Bins Column Scale Table",
    "effects.question": "Question",
    "effects.results": "NamedEffect",
    "learners.entry": "Entry",
    "learners.method": "Needs View",
    "measures.measure": "HeldOut",
    "posterior.posterior": "Audit Consensus Convergence Doubt Draws ModelState Pooled Posterior",
    "reading.description": "Description",
    "report.findings": "Answers Findings",
    "scenarios.probes": "Probes Twins",
    "scenarios.systems": "System",
}
KINDS = {kind: f"blanketbench.{home}:{kind}" for home in HOMES for kind in HOMES[home].split()}
OF_FORMAT_3 = "blanketbench.effects.format_3:with_plan"
Arrays = dict[int, tuple[str, np.ndarray]]  # by identity, so that a shared one is stored once


def plain_bytes(value: Any, compressed: bool = True) -> bytes:
    """Each array is named for its place in `value`, such as `0.case.truth.marks`."""
    arrays: Arrays = {}
    layout = np.frombuffer(json.dumps(_encoded(value, "", arrays)).encode(), np.uint8)
    save: Any = np.savez_compressed if compressed else np.savez
    save(file := BytesIO(), **dict(arrays.values()), layout=layout)
    return file.getvalue()


def read_plain(path: str | Path) -> Any:
    with np.load(path) as stored:
        arrays = dict(stored)
    return _decoded(json.loads(arrays["layout"].tobytes()), arrays)


def outline(value: Any) -> str:
    """A text that two values share only if they hold the same."""
    return json.dumps(_encoded(value, "", None))


def _encoded(value: Any, place: str, arrays: Arrays | None) -> Any:
    """Anything but a list or a single value becomes `{"kind": ..., "content": ...}`."""

    def within(key: Any, item: Any) -> Any:
        return _encoded(item, f"{place}.{key}" if place else str(key), arrays)

    def record(items: Any) -> list:
        return [[within("", key), within(key, item)] for key, item in items]

    kind: str = type(value).__name__
    content: Any
    if isinstance(value, np.ndarray | bytes) and arrays is None:
        array = np.ascontiguousarray(value)
        content = [str(array.dtype), array.shape, hashlib.sha256(array.tobytes()).hexdigest()]
    elif isinstance(value, np.ndarray) and arrays is not None:
        is_fit = re.fullmatch(r"[\w.]+", place, re.ASCII) and place not in ("file", "layout")
        name = place if is_fit else f"arr_{len(arrays)}"
        kind, content = "array", arrays.setdefault(id(value), (name, value))[0]
    elif isinstance(value, pd.DataFrame):
        cells = value.astype(object).where(value.notna(), None)
        content = [[name, str(value[name].dtype), cells[name].tolist()] for name in value]
    elif isinstance(value, StrEnum):
        content = value.value
    elif is_dataclass(value):
        content = record((field.name, getattr(value, field.name)) for field in fields(value))
    elif hasattr(value, "_asdict"):
        content = record(value._asdict().items())
    elif isinstance(value, Mapping):
        kind, content = "dict", record(value.items())
    elif isinstance(value, list | tuple):
        content = [within(number, item) for number, item in enumerate(value)]
        if isinstance(value, list) or arrays is None:
            return content
    else:
        return value.item() if isinstance(value, np.generic) else value
    return {"kind": kind, "content": content}


def _decoded(stored: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    if not isinstance(stored, dict):
        return [_decoded(item, arrays) for item in stored] if isinstance(stored, list) else stored
    kind, content = stored["kind"], stored["content"]
    if kind == "array":
        return arrays[content]
    if kind == "DataFrame":
        return pd.DataFrame({name: _series(cells, dtype) for name, dtype, cells in content})
    content = _decoded(content, arrays)
    if kind in ("dict", "tuple"):
        return dict(content) if kind == "dict" else tuple(content)
    if kind == "Signs":  # format 3's doubt; the trust that they led to is kept
        return None
    if kind == "Doubt":
        content = [(field, value) for field, value in content if field != "signs"]
    if kind == "Roles" or (kind == "NamedEffect" and "roles" in dict(content)):
        return (
            resolve_name(OF_FORMAT_3)(**dict(content)) if kind == "NamedEffect" else dict(content)
        )
    make = resolve_name(KINDS[kind])
    return make(content) if isinstance(content, str) else make(**dict(content))


def _series(cells: list[Any], dtype: str) -> pd.Series:
    return pd.Series([np.nan if cell is None else cell for cell in cells], dtype=dtype)
