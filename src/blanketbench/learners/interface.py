"""A learner is `function(frame, seed) -> edges`; an undirected edge is listed both ways."""

import importlib.util
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.graph import has_cycle

Edges = list[tuple[Any, Any]]
Learner = Callable[[pd.DataFrame, int], Iterable[tuple[Any, Any]]]


class LearnerError(InputError):
    """A run that gave no usable graph. `status` is the word that tables show for it."""

    def __init__(self, status: str, detail: str) -> None:
        super().__init__(status, detail)
        self.status, self.detail = status, detail

    def __str__(self) -> str:
        return self.detail


def load_learner(function: str, options: Mapping[str, Any]) -> Learner:
    """`function` is `package.module:name` or `FILE.py:name`, of a function or a callable class."""
    home, _, name = function.rpartition(":")
    found = getattr(_import_file(home), name) if home.endswith(".py") else resolve_name(function)
    return found(**options) if isinstance(found, type) else partial(found, **options)


def _import_file(path: str) -> Any:
    sys.path.insert(0, str(Path(path).resolve().parent))  # as `python FILE.py` would
    spec = importlib.util.spec_from_file_location("user_learner", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def learn_graph(learner: Learner, frame: pd.DataFrame, seed: int) -> np.ndarray:
    graph = learn_unchecked(learner, frame, seed)
    if has_cycle(graph):
        raise LearnerError("cycle", "the learner's directed edges form a cycle")
    return graph


def learn_unchecked(learner: Learner, frame: pd.DataFrame, seed: int) -> np.ndarray:
    """Run a learner on its own copy of the table. The graph may have a cycle."""
    return to_adjacency(learner(frame.copy(), seed), list(frame.columns))


def to_adjacency(edges: Iterable[Any], names: Sequence[Hashable]) -> np.ndarray:
    """`graph[parent, child]`."""
    if not isinstance(edges, Iterable):
        raise LearnerError("invalid", f"the learner returned {edges!r}, not a list of edges")
    index = {name: position for position, name in enumerate(names)}
    graph = np.zeros((len(names), len(names)), bool)
    for edge in edges:
        if not isinstance(edge, tuple | list | np.ndarray) or len(edge) != 2:
            raise LearnerError("invalid", f"{edge!r} is not a (source, target) pair")
        for name in edge:
            if not isinstance(name, Hashable) or name not in index:
                raise LearnerError("unknown-column", f"an edge names the unknown column {name!r}")
        graph[index[edge[0]], index[edge[1]]] = True
    return graph


def to_edges(graph: np.ndarray, names: Sequence[Hashable]) -> Edges:
    return [(names[parent], names[child]) for parent, child in np.argwhere(graph).tolist()]
