"""Other ways to rank blankets against a probe's parents. Holness's is the inner product."""

import numpy as np

from blanketbench.core.graph import blankets, chained, skeleton

STEPS = 3  # of a path; what lies further counts for nothing


def similarities(graph: np.ndarray, query: np.ndarray) -> dict[str, np.ndarray]:
    """Each node's likeness to the set of nodes `query`, in each of four ways."""
    documents = blankets(graph)
    shared, sizes = documents[:, query].sum(axis=1), documents.sum(axis=1)
    return {
        "inner product": shared,
        "cosine": _cosine(documents, query),
        "Jaccard": shared / (sizes + len(query) - shared),
        "nearness": _cosine(_nearness(graph), query),
    }


def retrieval_score(likeness: np.ndarray, position: int) -> float:
    """The chance that the node at `position` comes first, when ties are broken at random."""
    on_top = np.isclose(likeness, likeness.max()) & (likeness > 0)
    return on_top[position] / max(on_top.sum(), 1)


def cramers_v(first: np.ndarray, second: np.ndarray) -> float:
    counts = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(counts, (first, second), 1)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(first)
    squares = np.sum((counts - expected) ** 2 / expected) / len(first)
    return float(np.sqrt(squares / max(min(counts.shape) - 1, 1)))


def _cosine(documents: np.ndarray, query: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(documents, axis=1)
    return documents[:, query].sum(axis=1) / np.where(lengths, lengths, 1) / np.sqrt(len(query))


def _nearness(graph: np.ndarray) -> np.ndarray:
    """1 for a neighbour, and half as much for each further step of the shortest path."""
    links, reached = skeleton(graph), np.eye(len(graph), dtype=bool)
    nearness = np.zeros(graph.shape)
    for step in range(STEPS):
        new = chained(reached, links) & ~reached
        nearness[new], reached = 0.5**step, reached | new
    return nearness
