"""A graph over named columns, and what can be read off its matrix.

A *matrix* is `[source, target]` booleans, in which an edge both ways is undirected. Learners and
measures work on stacks of those. `Graph` adds the names, and the marks that a matrix cannot hold.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

MOST_DENSE_NODES = 200  # past these, a sparse product of two graphs is the quicker


class Mark(IntEnum):
    NONE = 0
    TAIL = 1
    ARROW = 2
    CIRCLE = 3  # the data cannot tell which of the other two it is


class Edge(NamedTuple):
    source: int
    target: int
    source_mark: Mark
    target_mark: Mark

    @property
    def is_directed(self) -> bool:
        return self.source_mark == Mark.TAIL and self.target_mark == Mark.ARROW


@dataclass(frozen=True, eq=False)
class Graph:
    names: list[str]
    marks: np.ndarray  # [a, b] is the mark at b's end of the edge between a and b

    @classmethod
    def from_matrix(cls, names: Sequence[str], matrix: np.ndarray) -> Self:
        marks = np.where(matrix | matrix.T, Mark.TAIL, Mark.NONE).astype(np.int8)
        marks[arrows(matrix)] = Mark.ARROW
        return cls(list(names), marks)

    @property
    def matrix(self) -> np.ndarray:
        """Every edge that is not a plain arrow counts as undirected."""
        directed = (self.marks == Mark.ARROW) & (self.marks.T == Mark.TAIL)
        return (self.marks != Mark.NONE) & ~directed.T

    def edges(self) -> list[Edge]:
        """Each edge once. An edge with one arrowhead has it at its target."""
        found = []
        for a, b in np.argwhere(np.triu(self.marks != Mark.NONE)).tolist():
            at_a, at_b = Mark(self.marks[b, a]), Mark(self.marks[a, b])
            backward = at_a == Mark.ARROW and at_b != Mark.ARROW
            found.append(Edge(b, a, at_b, at_a) if backward else Edge(a, b, at_a, at_b))
        return sorted(found)

    def named_pairs(self) -> list[tuple[str, str]]:
        """(source, target), with an undirected edge listed both ways."""
        return [(self.names[a], self.names[b]) for a, b in np.argwhere(self.matrix)]


def skeleton(matrices: np.ndarray) -> np.ndarray:
    return matrices | np.swapaxes(matrices, -1, -2)


def arrows(matrices: np.ndarray) -> np.ndarray:
    return matrices & ~np.swapaxes(matrices, -1, -2)


def blankets(matrices: np.ndarray) -> np.ndarray:
    """`member[..., a, b]`: b is in a's Markov blanket.

    In an equivalence class every collider is directed, so only directed edges make spouses.
    """
    directed = arrows(matrices)
    spouses = chained(directed, np.swapaxes(directed, -1, -2))
    return (skeleton(matrices) | spouses) & ~np.eye(matrices.shape[-1], dtype=bool)


def chained(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The pairs that an edge of `first` and then an edge of `second` join."""
    if first.ndim == 2 and len(first) > MOST_DENSE_NODES:
        from scipy.sparse import csr_array  # most jobs never need it, and it is slow to load

        return (csr_array(first) @ csr_array(second)).toarray()
    return first.astype(np.float32) @ second.astype(np.float32) > 0


def reachable(directed: np.ndarray) -> np.ndarray:
    """`[a, b]`: a directed path leads from a to b."""
    while not np.array_equal(further := directed | chained(directed, directed), directed):
        directed = further
    return directed


def has_cycle(matrix: np.ndarray) -> bool:
    """Whether there is a self-loop, or a cycle among the directed edges."""
    directed = arrows(matrix)
    while len(directed):
        inner = directed.any(axis=0) & directed.any(axis=1)
        if inner.all():
            return True
        directed = directed[np.ix_(inner, inner)]
    return bool(matrix.diagonal().any())


def without_cycles(matrix: np.ndarray) -> np.ndarray:
    """The edges that lie on a directed cycle lose their direction, and self-loops go."""
    directed = arrows(matrix)
    on_cycle = directed & reachable(directed).T
    return (matrix | on_cycle.T) & ~np.eye(len(matrix), dtype=bool)


def topological_order(dag: np.ndarray) -> np.ndarray:
    order, left = [], np.ones(len(dag), bool)
    while left.any():
        roots = np.flatnonzero(left & ~dag[left].any(axis=0))
        if not len(roots):
            raise ValueError("the graph has a cycle")
        order += roots.tolist()
        left[roots] = False
    return np.array(order)


class Network(NamedTuple):
    """A discrete Bayesian network."""

    names: list[str]
    parents: list[list[int]]
    tables: list[np.ndarray]  # for each node, [*its parents' states, its own state]

    @property
    def graph(self) -> np.ndarray:
        graph = np.zeros((len(self.names), len(self.names)), bool)
        for child, parents in enumerate(self.parents):
            graph[parents, child] = True
        return graph
