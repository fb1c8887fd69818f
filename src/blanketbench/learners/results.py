"""What a learner may return: pairs, pairs with scores, an adjacency frame, or a library's graph."""

from collections.abc import Hashable, Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blanketbench.core.graph import without_cycles
from blanketbench.learners.failure import LearnerError

ROUNDING = 1e-6  # an inverted covariance is symmetric only so far, in single precision


class Found(NamedTuple):
    """Both are `[source, target]`."""

    graph: np.ndarray
    scores: np.ndarray | None = None  # the higher, the surer


def read_result(result: Any, names: Sequence[Hashable]) -> Found:
    index = {name: position for position, name in enumerate(names)}
    graph, scores = np.zeros((len(names),) * 2, bool), np.full((len(names),) * 2, np.nan)
    for edge in _edges(result, names):
        if not isinstance(edge, tuple | list | np.ndarray) or len(edge) not in (2, 3):
            raise LearnerError(
                "invalid", f"{edge!r} is not (source, target), with or without a score"
            )
        for name in edge[:2]:
            if not isinstance(name, Hashable) or name not in index:
                raise LearnerError("unknown-column", f"an edge names the unknown column {name!r}")
        place = index[edge[0]], index[edge[1]]
        graph[place] = True
        if len(edge) == 3:
            if not isinstance(edge[2], Real | np.bool_) or edge[2] != edge[2]:
                raise LearnerError("invalid", f"the score in {edge!r} is not a number")
            scores[place] = np.fmax(scores[place], float(edge[2]))
    if np.isnan(scores).all():
        return Found(graph)
    if np.isnan(scores[graph]).any():
        raise LearnerError("invalid", "some edges have a score, and others have none")
    return _scored(graph, scores)


def _scored(listed: np.ndarray, scores: np.ndarray) -> Found:
    """A pair with a score other than 0 is an edge, and points the way that scores higher."""
    is_edge = listed & (scores != 0)
    scores = np.where(listed, scores, 0 if np.nanmin(scores) >= 0 else -np.inf)
    is_tied = np.isclose(scores, scores.T, rtol=ROUNDING, atol=0)
    scores = np.where(is_tied, np.maximum(scores, scores.T), scores)
    return Found(without_cycles(is_edge & ~(is_edge.T & (scores < scores.T))), scores)


def _edges(result: Any, names: Sequence[Hashable]) -> Iterable[Any]:
    result = result["G"] if isinstance(result, dict) and "G" in result else result
    result = result.G if type(result).__name__ == "CausalGraph" else result
    if hasattr(result, "get_node_names"):
        return _of_causal_learn(result, names)
    if hasattr(result, "undirected_edges"):  # pgmpy's PDAG
        both_ways = [pair for a, b in result.undirected_edges for pair in ((a, b), (b, a))]
        return [*result.directed_edges, *both_ways]
    if hasattr(result, "is_multigraph"):
        return _of_networkx(result)
    if isinstance(result, pd.DataFrame):
        return _of_frame(result)
    if not isinstance(result, Iterable) or isinstance(result, str | dict):
        raise LearnerError("invalid", f"the learner returned {result!r}, not a list of edges")
    return result


def _of_causal_learn(graph: Any, names: Sequence[Hashable]) -> list[Any]:
    """Unless it was given the names, it numbers the columns. Only a sure cause is an arrow."""
    nodes = graph.get_node_names()
    if set(nodes) != set(names) and nodes == [f"X{n + 1}" for n in range(len(names))]:
        nodes = names
    causes = (graph.graph == -1) & (graph.graph.T == 1)
    return [(nodes[a], nodes[b]) for a, b in np.argwhere((graph.graph != 0) & ~causes.T)]


def _of_networkx(graph: Any) -> list[Any]:
    edges = [
        (a, b, about.get("score", about.get("weight")), "score" in about)
        for a, b, about in graph.edges(data=True)
    ]
    edges += [] if graph.is_directed() else [(b, a, s, is_s) for a, b, s, is_s in edges]
    if {size for _, _, size, _ in edges} <= {None, 1}:
        return [(a, b) for a, b, _, _ in edges]
    return [
        (a, b, size if is_score or size is None else abs(size)) for a, b, size, is_score in edges
    ]


def _of_frame(frame: pd.DataFrame) -> list[Any]:
    """An edge list, or an adjacency matrix with a row for each source. A weight counts by size."""
    if list(frame)[:2] in (["source", "target"], ["from", "to"]) and not frame.empty:
        is_matrix = set(frame.index) == set(frame.columns)
    else:
        is_matrix = len(frame) == frame.shape[1] > 0
    if not is_matrix:
        if len(frame) and list(frame)[:2] not in (["source", "target"], ["from", "to"]):
            raise LearnerError("invalid", "a frame must be square, or begin with source and target")
        return list(frame.itertuples(index=False, name=None))
    if set(frame.index) != set(frame.columns):
        frame = frame.set_axis(frame.columns) if isinstance(frame.index, pd.RangeIndex) else frame
    sizes = frame.astype(float).abs().fillna(0).stack()
    edges = [(a, b, size) for (a, b), size in sizes[sizes > 0].items() if a != b]
    return [edge[:2] for edge in edges] if all(edge[2] == 1 for edge in edges) else edges
