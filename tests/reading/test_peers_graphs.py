"""Graphs as other programs write them."""

import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from blanketbench.core.errors import InputError
from blanketbench.learners.availability import find_program, is_installed
from blanketbench.learners.built_in import BNLEARN
from blanketbench.reading.graphs.binding import read_graph
from blanketbench.reading.names import Names

COLUMNS = ["rain fall", "top soil", "moss", "fern"]
RAIN, SOIL, MOSS, FERN = COLUMNS
EDGES = [(RAIN, SOIL), (SOIL, MOSS), (SOIL, FERN)]
DIRECTED = {(*edge, "->") for edge in EDGES}
MIXED = DIRECTED - {(SOIL, FERN, "->")} | {(FERN, SOIL, "--")}
GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="{}">
<node id="rain fall"/><node id="top soil"/><node id="moss"/><node id="fern"/>
<edge source="rain fall" target="top soil" {}/><edge source="top soil" target="moss" {}/>
<edge source="top soil" target="fern" {}/></graph></graphml>"""
MATRIX = ",rain fall,top soil,moss,fern\nrain fall,{}\ntop soil,{}\nmoss,{}\nfern,{}\n"
WRITTEN = {
    "arrowtail": """digraph { "top soil" -> "rain fall" [dir=both, arrowtail=normal, arrowhead=none]
        moss -> "top soil" [dir=back]
        "top soil" -> fern [dir=both, arrowtail=odot, arrowhead=odot] }""",
    "breaks": r"""digraph { 0 [label="rain\nfall"]; 1 [label="top soil\n(cm)"]
        0 -> 1 -> moss; 1 -> fern [arrowhead=none] }""",
    "causal-learn": MATRIX.format("0,-1,0,0", "1,0,-1,-1", "0,1,0,0", "0,-1,0,0"),
    "pcalg": MATRIX.format("0,2,0,0", "3,0,2,1", "0,3,0,0", "0,1,0,0"),
    "directed": GRAPHML.format("directed", "", "", 'directed="false"'),
    "undirected": GRAPHML.format("undirected", 'directed="true"', 'directed="true"', ""),
}


def edges_in(source, columns=COLUMNS):
    drawn = read_graph(source, Names(columns, columns), "--dag", allow_unmeasured=True)[0]
    assert not drawn.unmeasured
    return {(*(sorted(e[:2]) if e.kind == "--" else e[:2]), e.kind) for e in drawn.edges}


def edges_of_text(folder, text):
    (folder / "graph.txt").write_text(text)
    return edges_in(folder / "graph.txt")


@pytest.mark.parametrize("name", WRITTEN)
def test_marks_at_each_end(tmp_path, name):
    assert edges_of_text(tmp_path, WRITTEN[name]) == MIXED


@pytest.mark.parametrize(
    "text",
    [
        '"from" "to"\n"1" "rain fall" "top soil"\n"2" "top soil" "moss"\n"3" "top soil" "fern"\n',
        '[1] "[rain.fall][top.soil|rain.fall][moss|top.soil][fern|top.soil]"\n',
        MATRIX.format("0,-1,0,0", "0,0,2,-1", "0,0,0,0", "0,0,0,0"),  # weights, and no marks
    ],
)
def test_what_r_writes_and_weights(tmp_path, text):
    assert edges_of_text(tmp_path, text) == DIRECTED


def test_a_lag_in_dot_is_refused(tmp_path):
    with pytest.raises(InputError, match="lags"):
        edges_of_text(tmp_path, "digraph { moss -> fern [lag=1] }")


def test_causal_learn(tmp_path):
    pytest.importorskip("causallearn")
    from causallearn.graph.Edge import Edge
    from causallearn.graph.Endpoint import Endpoint
    from causallearn.graph.GeneralGraph import GeneralGraph
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.GraphUtils import GraphUtils

    nodes = {name: GraphNode(name) for name in COLUMNS[::-1]}
    graph = GeneralGraph(list(nodes.values()))
    for a, b in EDGES:
        head = Endpoint.TAIL if b == FERN else Endpoint.ARROW
        graph.add_edge(Edge(nodes[a], nodes[b], Endpoint.TAIL, head))
    matrix = pd.DataFrame(graph.graph, list(nodes), list(nodes))
    for text in str(graph), GraphUtils.to_pydot(graph).to_string(), matrix.to_csv():
        assert edges_of_text(tmp_path, text) == MIXED
    assert edges_in(matrix) == MIXED


@pytest.mark.skipif(not is_installed(BNLEARN), reason="needs bnlearn")
def test_bnlearn(tmp_path):
    script = """library(bnlearn)
    net <- model2network("[rain fall][top soil|rain fall][moss|top soil][fern|top soil]")
    write.table(arcs(net), "1"); write.csv(arcs(net), "2"); write.table(amat(net), "3")
    write.csv(amat(net), "4"); write.dot("5", net)
    write.table(arcs(net), "6", sep = "\\t", quote = FALSE)
    capture.output(print(modelstring(net)), file = "7"); capture.output(print(net), file = "8")"""
    subprocess.run([find_program("Rscript"), "-e", script], cwd=tmp_path, check=True)
    assert [edges_in(tmp_path / str(n)) for n in range(1, 9)] == [DIRECTED] * 8


def test_networkx_pgmpy_and_pyagrum(tmp_path):
    import pyagrum
    from pgmpy.base import DAG
    from pgmpy.models import DiscreteBayesianNetwork

    graph, plain = nx.DiGraph(EDGES), [(a.replace(" ", "_"), b.replace(" ", "_")) for a, b in EDGES]
    texts = ["\n".join(nx.generate_graphml(graph)), nx.nx_agraph.to_agraph(graph).string()]
    texts += [nx.to_pandas_adjacency(graph).to_csv(), nx.to_pandas_edgelist(graph).to_csv()]
    network = pyagrum.fastBN(";".join(f"{a}->{b}" for a, b in plain))
    texts += [network.toDot(), DAG(EDGES).to_graphviz().string(), DAG(plain).to_dagitty()]
    assert [edges_of_text(tmp_path, text) for text in texts] == [DIRECTED] * len(texts)
    pyagrum.saveBN(network, str(tmp_path / "1.bif"))
    model = DiscreteBayesianNetwork(plain)
    model.get_random_cpds(n_states=2, inplace=True, seed=0)
    model.save(str(tmp_path / "2.bif"))
    assert edges_in(tmp_path / "1.bif") == edges_in(tmp_path / "2.bif") == DIRECTED


def test_our_own_exports_with_awkward_names(tmp_path):
    import blanketbench as bb

    names = ["node", "graph", "a\\b", 'ends "in" \\']
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(300, 4)).cumsum(axis=1), columns=names
    )
    tiers = [[name] for name in names]
    bb.evaluate(frame, budget="quick", cores=1, learners=["orders"], tiers=tiers, out=tmp_path)
    chain = {(*names[n : n + 2], "->") for n in range(3)}
    declared = (tmp_path / "graphs/consensus.dagitty").read_text().splitlines()[1:5]
    assert declared == [
        '"node_"',
        '"graph_"',
        r'"a\b"',
        r'"ends \"in\" \_"',
    ]  # as dagitty 0.3 takes
    for kind in ("dagitty", "dot", "graphml", "tsv"):
        assert edges_in(tmp_path / f"graphs/consensus.{kind}", names) == chain
