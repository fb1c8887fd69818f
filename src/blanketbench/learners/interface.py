"""A learner is `function(frame, seed) -> edges`; an undirected edge is listed both ways.

`results.py` has the other forms that it may return.
"""

import pickle
import pickletools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.graph import has_cycle
from blanketbench.core.loading import load_named
from blanketbench.core.users_code import watching
from blanketbench.learners import conda
from blanketbench.learners.command import run_command
from blanketbench.learners.entry import COMMAND_RUNNER, Entry
from blanketbench.learners.failure import LearnerError
from blanketbench.learners.results import Found, read_result

Edges = list[tuple[Any, Any]]
Learner = Callable[[pd.DataFrame, int], Any]


@contextmanager
def loaded(entry: Entry, **told: Any) -> Iterator[Learner]:
    """Within this, what a user's learner reads is noted."""
    if entry.conda:
        prefix = conda.provide(entry.conda)
        command, variables = conda.command_in(prefix, entry), conda.variables_in(prefix)
        run: Any = (
            run_command
            if entry.function == COMMAND_RUNNER
            else partial(conda.call_function, options=entry.options)
        )
        with watching(entry.options, entry.watch, command):
            yield partial(run, command=command, variables=variables)
        return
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
    found = load_named(function)
    return found(**options) if isinstance(found, type) else partial(found, **options)


def learn_graph(learner: Learner, frame: pd.DataFrame, seed: int) -> np.ndarray:
    return learn_scored(learner, frame, seed).graph


def learn_scored(learner: Learner, frame: pd.DataFrame, seed: int) -> Found:
    found = read_result(learner(frame.copy(), seed), list(frame.columns))
    if has_cycle(found.graph):
        raise LearnerError("cycle", "the learner's directed edges form a cycle")
    return found


def learn_unchecked(learner: Learner, frame: pd.DataFrame, seed: int) -> np.ndarray:
    """Run a learner on its own copy of the table. The graph may have a cycle."""
    return to_adjacency(learner(frame.copy(), seed), list(frame.columns))


def to_adjacency(edges: Any, names: Sequence[Hashable]) -> np.ndarray:
    """`graph[parent, child]`."""
    return read_result(edges, names).graph


def to_edges(graph: np.ndarray, names: Sequence[Hashable]) -> Edges:
    return [(names[parent], names[child]) for parent, child in np.argwhere(graph).tolist()]
