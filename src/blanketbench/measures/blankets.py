"""Markov blankets of directed and partially directed graphs."""

import numpy as np


def blankets(graphs: np.ndarray) -> np.ndarray:
    """`member[..., a, b]`: b is in a's blanket. An edge both ways is undirected.

    In an equivalence class every collider is directed, so only directed edges make spouses.
    """
    backward = np.swapaxes(graphs, -1, -2)
    directed = (graphs & ~backward).astype(np.float32)
    spouses = directed @ np.swapaxes(directed, -1, -2) > 0
    return (graphs | backward | spouses) & ~np.eye(graphs.shape[-1], dtype=bool)
