"""The consensus as a table, and in other programs' formats. An edge both ways is undirected."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from blanketbench.compare.findings import Findings
from blanketbench.graph import Graph

if TYPE_CHECKING:
    import networkx

LEAST_LISTED = 0.01


def edge_table(graph: Graph) -> pd.DataFrame:
    return pd.DataFrame(graph.named_pairs(), columns=["source", "target"])


def consensus_table(findings: Findings) -> pd.DataFrame:
    return _pair_facts(findings, findings.advice.consensus.graph)


def pair_table(findings: Findings) -> pd.DataFrame:
    listed = findings.advice.consensus.confidence >= LEAST_LISTED
    return _pair_facts(findings, listed).drop(columns="sign")


def _pair_facts(findings: Findings, listed: np.ndarray) -> pd.DataFrame:
    consensus, names = findings.advice.consensus, np.array(findings.case.table.names, object)
    sources, targets = np.nonzero(listed)
    facts = {name: getattr(consensus, name)[listed] for name in ("confidence", "direction", "sign")}
    return pd.DataFrame({"source": names[sources], "target": names[targets], **facts, "lag": 0})


def to_networkx(findings: Findings) -> "networkx.DiGraph":
    import networkx

    network, edges = networkx.DiGraph(), consensus_table(findings).round(6).to_dict("records")
    network.add_nodes_from(findings.case.table.names)
    listed = set(findings.consensus.named_pairs())
    for facts in edges:
        source, target = facts.pop("source"), facts.pop("target")
        network.add_edge(source, target, oriented=(target, source) not in listed, **facts)
    return network


def to_graphml(findings: Findings) -> str:
    import networkx

    return "\n".join(networkx.generate_graphml(to_networkx(findings))) + "\n"


def to_dot(findings: Findings) -> str:
    # Graphviz reads backslash sequences and HTML entities in a label.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    ids = [f'"{name.translate(escapes)}"' for name in findings.case.table.names]
    lines = [f"  {node} [label={node}];" for node in ids]
    for edge in findings.consensus.edges():
        sure = findings.advice.consensus.confidence[edge.source, edge.target]
        look = f'label="{sure:.2f}", penwidth={0.5 + 2 * sure:.2f}'
        if not edge.is_directed:
            look += ", dir=none"
        lines.append(f"  {ids[edge.source]} -> {ids[edge.target]} [{look}];")
    return "\n".join(["digraph consensus {", "  node [shape=box, style=rounded];", *lines, "}\n"])
