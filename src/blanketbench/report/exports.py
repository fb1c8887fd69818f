"""A graph in other programs' formats. An edge both ways is undirected."""

import networkx
import numpy as np
import pandas as pd


def edge_list(graph: np.ndarray, names: list[str], **attributes: np.ndarray) -> pd.DataFrame:
    source, target = np.nonzero(graph)
    ends = {"source": np.array(names)[source], "target": np.array(names)[target]}
    return pd.DataFrame(ends | {key: value[source, target] for key, value in attributes.items()})


def single_edges(graph: np.ndarray) -> list[tuple[int, int, bool]]:
    """(source, target, is directed), with each undirected edge once."""
    once = np.argwhere(graph & ~np.tril(graph & graph.T)).tolist()
    return [(source, target, not graph[target, source]) for source, target in once]


def to_graphml(graph: np.ndarray, names: list[str], confidence: np.ndarray) -> str:
    network = networkx.DiGraph()
    network.add_nodes_from(names)
    for source, target in np.argwhere(graph):
        facts = {"confidence": round(float(confidence[source, target]), 6)}
        network.add_edge(names[source], names[target], oriented=not graph[target, source], **facts)
    return "\n".join(networkx.generate_graphml(network)) + "\n"


def to_dot(graph: np.ndarray, names: list[str], confidence: np.ndarray) -> str:
    # Graphviz reads backslash sequences and HTML entities in a label.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    ids = [f'"{name.translate(escapes)}"' for name in names]
    lines = [f"  {node} [label={node}];" for node in ids]
    for source, target, directed in single_edges(graph):
        sure = confidence[source, target]
        look = f'label="{sure:.2f}", penwidth={0.5 + 2 * sure:.2f}' + ", dir=none" * (not directed)
        lines.append(f"  {ids[source]} -> {ids[target]} [{look}];")
    return "\n".join(["digraph consensus {", "  node [shape=box, style=rounded];", *lines, "}\n"])
