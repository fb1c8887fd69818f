"""A graph, in each form that people have it."""

import random

import networkx
import pandas as pd
import pytest
from test_formats import mutated

from blanketbench.core.errors import InputError
from blanketbench.reading.case import read_truth
from blanketbench.reading.graphs.binding import read_graph
from blanketbench.reading.names import Names

COLUMNS = ["rain", "soil type", "moss", "fern"]
EDGES = [("rain", "soil type"), ("soil type", "moss"), ("soil type", "fern")]
NAMES = Names(COLUMNS, COLUMNS)
MATRIX = networkx.to_pandas_adjacency(networkx.DiGraph(EDGES), dtype=int)
BIF = "network n {\n}\n" + "".join(
    f"variable {name} {{\n type discrete [ 2 ] {{ a, b }};\n}}\n"
    for name in ("rain", "soil_type", "moss", "fern")
)
BIF += "probability ( rain ) {\n table 0.5, 0.5;\n}\n" + "".join(
    f"probability ( {child} | {parent} ) {{\n (a) 0.5, 0.5;\n (b) 0.5, 0.5;\n}}\n"
    for parent, child in [("rain", "soil_type"), ("soil_type", "moss"), ("soil_type", "fern")]
)
FILES = {
    "arrows": "My garden\n\nRain -> soil type → moss\n# wet\nfern <- soil type;\n",
    "dagitty": 'dag {\nbb="0,0,1,1"\nrain [pos="-1,0"]\nrain->"soil type" -> { moss fern }\n}',
    "dagitty in R": "g <- dagitty('dag{ moss <- soil.type <- rain ; soil.type -> fern }')",
    "DOT": 'digraph {\n s [label="soil type"]; rain -> s -> {moss fern}\n}',
    "GraphML": "\n".join(networkx.generate_graphml(networkx.DiGraph(EDGES))),
    "BIF": BIF.replace("\n", "\r\n").strip(),
    "Tetrad": "Graph Nodes:\nrain;soil_type;moss;fern\n\nGraph Edges:\n1. rain --> soil_type\n"
    "2. moss <-- soil_type dd nl\n3. soil_type --> fern\n\nGraph Attributes:\nScore: 3.1\n",
    "model string": "[rain][soil.type|rain]\n[moss|soil.type][fern|soil.type]\n",
    "matrix": MATRIX.to_csv(),
    "matrix with its rows in another order": MATRIX[::-1].to_csv(sep=";"),
    "matrix from R": MATRIX.astype(bool).to_csv(index_label=False),
    "matrix without row names": MATRIX.to_csv(index=False),
    "numbered matrix": MATRIX.reset_index(drop=True).to_csv(),
}


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (tmp_path / "g.txt").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return tmp_path / "g.txt"

    return saved


@pytest.mark.parametrize("form", FILES)
def test_each_file_gives_the_three_edges(saved, form):
    assert read_truth(saved(FILES[form]), NAMES)[0].named_pairs() == EDGES


@pytest.mark.parametrize(
    "given",
    [EDGES, networkx.DiGraph(EDGES), MATRIX[::-1], pd.DataFrame(EDGES, columns=["from", "to"])],
)
def test_graphs_in_python(given):
    assert read_truth(given, NAMES)[0].named_pairs() == EDGES


def test_unmeasured_nodes_are_allowed_in_a_users_graph(saved):
    text = "dag { mosses [latent] mosses -> rain; sun -> fern; rain <-> moss }"
    assert read_graph(saved(text), NAMES, "--dag", True)[0].unmeasured == ["mosses", "sun"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rain -> mosss", "line 1: the table has no column 'mosss'; did you mean 'moss'"),
        ("rain -> moss -> fern -> rain", "cycle, rain -> moss -> fern -> rain"),
        ("dag { rain -> { moss }", "never closed"),
        ("dag " + "{" * 5000, "deep"),
        ("digraph { rain -> }", "not valid DOT"),
        (
            MATRIX.stack()
            .drop([(n, n) for n in COLUMNS])
            .to_csv(header=["strength"], index_label=["from", "to"]),
            "every pair",
        ),
        ("source,target,lag\nrain,moss,1", "lag"),
    ],
    ids=lambda text: text[:20],
)
def test_the_cause_is_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_graph(saved(text), NAMES, "--dag", True)


@pytest.mark.parametrize("form", [form for form in FILES if form != "BIF"])
def test_a_fuzzed_graph_gives_a_result_or_a_clear_error(saved, form):
    rng = random.Random(0)
    for _ in range(60):
        try:
            assert read_truth(saved(mutated(FILES[form].encode(), rng)), NAMES)[0].names == COLUMNS
        except InputError as error:
            assert str(error).startswith("--truth")
