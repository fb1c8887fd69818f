"""Places for a graph's labelled boxes: neighbours near each other, and no two overlapping."""

import networkx
import numpy as np

EDGE_LENGTH, GAP, PAGE_WIDTH = 130, 22, 1000
LINKED_GAP = 56  # room for an arrowhead and a number


def place_boxes(edges: list[tuple[int, int]], sizes: np.ndarray) -> dict[int, np.ndarray]:
    """The centre of every node that has an edge. `sizes[node]` is its width and height."""
    network = networkx.Graph(edges)
    parts = sorted(map(sorted, networkx.connected_components(network)), key=len, reverse=True)
    places: dict[int, np.ndarray] = {}
    corner, bottom = np.zeros(2), 0.0
    for nodes in parts:  # in rows, like words on a page
        gaps = np.where(networkx.to_numpy_array(network, nodes), LINKED_GAP, GAP)
        centres = _separated(_spread(network, nodes, sizes[nodes]), sizes[nodes], gaps)
        centres -= (centres - sizes[nodes] / 2).min(axis=0)
        width, height = (centres + sizes[nodes] / 2).max(axis=0)
        if corner[0] and corner[0] + width > PAGE_WIDTH:
            corner = np.array([0, bottom + GAP])
        places.update(zip(nodes, centres + corner, strict=True))
        bottom = max(bottom, corner[1] + height)
        corner[0] += width + 2 * GAP
    return places


def _spread(network: networkx.Graph, nodes: list[int], sizes: np.ndarray) -> np.ndarray:
    part = networkx.convert_node_labels_to_integers(network.subgraph(nodes), ordering="sorted")
    centres = np.array([at for _, at in sorted(networkx.kamada_kawai_layout(part).items())])
    centres -= centres.mean(axis=0)
    axes = np.linalg.eigh(centres.T @ centres)[1]  # the short one, then the long one
    centres = centres @ (axes if len(nodes) > 15 else axes[:, ::-1])  # a large graph runs down
    length = np.median([np.linalg.norm(centres[a] - centres[b]) for a, b in part.edges])
    stretch = max(1, (sizes[:, 0].mean() + 70) / EDGE_LENGTH)  # long names need room sideways
    return centres / length * EDGE_LENGTH * np.array([stretch, 0.8])


def _separated(centres: np.ndarray, sizes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Push overlapping boxes apart, each pair along the axis that needs the shorter move."""
    needed = (sizes[:, None] + sizes) / 2 + gaps[..., None]
    tie_break = np.sign(np.subtract.outer(*[np.arange(len(centres))] * 2))[..., None]
    while True:
        offsets = centres[:, None] - centres + tie_break / 1000
        overlap = needed - np.abs(offsets)
        clash = (overlap > 0).all(axis=2, keepdims=True) & (tie_break != 0)
        if not clash.any():
            return centres
        shorter = overlap == overlap.min(axis=2, keepdims=True)
        pushes = (np.sign(offsets) * (overlap / 2 + 1) * (clash & shorter)).sum(axis=1)
        centres = (centres + pushes) * 1.005  # the growth makes sure that this ends
