"""Nested results as one .npz file of arrays and JSON. Opening one runs no code, unlike a pickle.

A record is stored under its class's name and its fields' names, which are therefore a format: a
new field needs a default, and a renamed one a migration.
"""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import StrEnum
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from blanketbench.checks.warning import TableWarning
from blanketbench.compare.advice import Advice
from blanketbench.compare.rankers import Rankings
from blanketbench.compare.runs import Runs
from blanketbench.core.case import AllRows, Case, Dependence, Design
from blanketbench.core.drawn import Drawn, Stated
from blanketbench.core.graph import Graph
from blanketbench.core.knowledge import Given, Knowledge
from blanketbench.core.table import Bins, Column, Scale, Table
from blanketbench.effects.results import NamedEffect, Question, Roles
from blanketbench.learners.entry import Entry
from blanketbench.learners.method import Needs, View
from blanketbench.posterior.posterior import (
    Audit,
    Consensus,
    Convergence,
    Doubt,
    Draws,
    ModelState,
    Pooled,
    Posterior,
    Signs,
)
from blanketbench.reading.description import Description
from blanketbench.report.findings import Answers, Findings

_KINDS = [
    *(Findings, Answers, Question, NamedEffect, Roles, Description, TableWarning, Drawn, Stated),
    *(Case, AllRows, Dependence, Design, Table, Column, Scale, Bins, Given, Knowledge, Graph),
    *(Advice, Rankings, Runs, Entry, Needs, View),
    *(Posterior, ModelState, Draws, Consensus, Convergence, Doubt, Signs, Audit, Pooled),
]
KINDS: dict[str, Any] = {kind.__name__: kind for kind in _KINDS}


def write_plain(value: Any, file: Path | IO[bytes]) -> None:
    arrays: dict[int, np.ndarray] = {}
    layout = json.dumps(_encoded(value, arrays))
    np.savez(file, *arrays.values(), layout=np.frombuffer(layout.encode(), np.uint8))


def read_plain(path: Path) -> Any:
    with np.load(path) as stored:
        arrays = dict(stored)
    return _decoded(json.loads(arrays["layout"].tobytes()), arrays)


def _encoded(value: Any, arrays: dict[int, np.ndarray]) -> Any:
    """Anything but a list or a single value becomes `{"kind": ..., "content": ...}`."""

    def record(items: Any) -> list:
        return [[_encoded(key, arrays), _encoded(item, arrays)] for key, item in items]

    kind: str = type(value).__name__
    content: Any
    if isinstance(value, np.ndarray):
        arrays[id(value)] = value  # so that one which is shared is stored once
        kind, content = "array", f"arr_{list(arrays).index(id(value))}"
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
    elif isinstance(value, tuple):
        content = _encoded(list(value), arrays)
    elif isinstance(value, list):
        return [_encoded(item, arrays) for item in value]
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
    return KINDS[kind](content) if isinstance(content, str) else KINDS[kind](**dict(content))


def _series(cells: list[Any], dtype: str) -> pd.Series:
    return pd.Series([np.nan if cell is None else cell for cell in cells], dtype=dtype)
