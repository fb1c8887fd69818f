"""A learner is `function(frame, seed) -> edges`; an undirected edge is listed both ways."""

import importlib.util
import pickle
import pickletools
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.graph import has_cycle
from blanketbench.core.users_code import watching
from blanketbench.learners.entry import COMMAND_RUNNER, Entry

Edges = list[tuple[Any, Any]]
Learner = Callable[[pd.DataFrame, int], Iterable[tuple[Any, Any]]]
MOST_CHARACTERS = 600  # of a failure's detail, which tables and pages repeat


def one_line(text: str) -> str:
    """Short, printable and valid, whatever a learner says."""
    shown = " ".join(text[: 10 * MOST_CHARACTERS].split())
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in shown)
    return shown if len(shown) <= MOST_CHARACTERS else shown[: MOST_CHARACTERS - 1] + "…"


class LearnerError(InputError):
    """A run that gave no usable graph. `status` is the word that tables show for it."""

    def __init__(self, status: str, detail: str) -> None:
        detail = one_line(detail)
        super().__init__(status, detail)
        self.status, self.detail = status, detail

    def __str__(self) -> str:
        return self.detail


@contextmanager
def loaded(entry: Entry, **told: Any) -> Iterator[Learner]:
    """Within this, what a user's learner reads is noted."""
    command = entry.options["command"] if entry.function == COMMAND_RUNNER else ""
    spelt = [entry.options, *_texts_in(entry.pickled)]
    with nullcontext() if entry.is_built_in else watching(spelt, entry.watch, command):
        if entry.pickled:
            yield pickle.loads(entry.pickled)
        else:
            yield load_learner(entry.function, {**entry.options, **told})


def _texts_in(pickled: bytes | None) -> list[str]:
    """The script that defines a function does not count: the pickle holds what matters of it."""
    parts = [part for _, part, _ in pickletools.genops(pickled)] if pickled else []
    return [part for part in parts if isinstance(part, str) and not part.endswith(".py")]


def load_learner(function: str, options: Mapping[str, Any]) -> Learner:
    """`function` is `package.module:name` or `FILE.py:name`, of a function or a callable class."""
    home, _, name = function.rpartition(":")
    found = getattr(_import_file(home), name) if home.endswith(".py") else resolve_name(function)
    return found(**options) if isinstance(found, type) else partial(found, **options)


def _import_file(path: str) -> Any:
    sys.path.insert(0, str(Path(path).resolve().parent))  # as `python FILE.py` would
    spec = importlib.util.spec_from_file_location("user_learner", path)
    assert spec
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # From the source: Python takes bytecode for fresh if the file's size and second are the same.
    exec(compile(Path(path).read_bytes(), module.__file__ or path, "exec"), vars(module))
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
