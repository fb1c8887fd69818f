"""Downloads, and the study on real tables, with a server of our own and invented files."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pytest
from running import blanketbench, with_config
from sklearn.metrics import average_precision_score

from blanketbench.learners.catalogue import Catalogue
from blanketbench.pipeline.config import resolve_config
from blanketbench.pipeline.plain import plain_bytes
from blanketbench.reading import downloads
from blanketbench.scenarios.generate import generate
from blanketbench.scenarios.scenario import BUNDLED, WITH_GRAPH, WITH_ORDER, Scenario
from blanketbench.studies.grid.advise import advise
from blanketbench.studies.grid.learn import learn
from blanketbench.studies.real import cases, peers
from blanketbench.studies.real.tables import tabulate


@pytest.fixture
def home(tmp_path, monkeypatch):
    """It serves a chain of eleven columns in the place of Sachs's files."""
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 11)).cumsum(axis=1))
    texts = {
        "values.txt": frame.add_prefix("p").to_csv(sep="\t", index=False),
        "graph.txt": "\n".join(f"{n + 1}. p{n} --> p{n + 1}" for n in range(10)),
    }
    (folder := tmp_path / "someone/data/abc").mkdir(parents=True)
    sources = pd.DataFrame({"path": list(texts)}).assign(table="sachs", repository="someone/data")
    sources["sha256"] = [hashlib.sha256(text.encode()).hexdigest() for text in texts.values()]
    sources.assign(commit="abc").to_csv(tmp_path / "sources.tsv", sep="\t")
    for name, text in texts.items():
        (folder / name).write_text(text)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    monkeypatch.setattr(downloads, "SOURCES", tmp_path / "sources.tsv")
    monkeypatch.setenv("BLANKETBENCH_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("BLANKETBENCH_DATA", str(tmp_path / "cache"))
    yield folder
    server.shutdown()


def test_a_file_is_fetched_once_and_only_if_it_is_the_pinned_one(home):
    graph = (home / "graph.txt").read_text()
    (home / "graph.txt").write_text("another")
    with pytest.raises(downloads.UnavailableError, match="checksum"):
        downloads.fetch("sachs")
    (home / "graph.txt").write_text(graph)
    (home / "values.txt").unlink()
    values, fetched = downloads.fetch("sachs")
    assert fetched.read_text() == graph and values.read_text().startswith("p0\tp1")


def test_every_table_is_bundled_or_has_a_source():
    listed = set(pd.read_csv(downloads.SOURCES, sep="\t")["table"])
    wanted = {"syntren" if "syntren" in name else name for name in WITH_ORDER + WITH_GRAPH}
    assert listed == wanted - set(BUNDLED)


def test_a_real_table_is_a_scenario(home):
    case = generate(Scenario(real="sachs"), 100, 0)
    assert case.table.rows == 100 and ("p3", "p4") in case.truth.named_pairs()


def test_the_areas_of_the_consensus_and_of_a_peer(home, tmp_path):
    def saved(name, value):
        (path := tmp_path / f"{name}.npz").write_bytes(plain_bytes(value))
        return path

    catalogue, (comparison,) = Catalogue(resolve_config({})), cases.read("sachs", 200, 2, 2, 0)
    table, entry = saved("cases", [comparison]), catalogue["gaussian-hc"].settings
    runs = saved("runs", learn(table, entry, 60)["runs"])
    advice = saved("advice", advise(table, [runs], [entry], 0, 0, 20, 60)["advice"])
    once = peers.learn(table, catalogue["partial-correlation"].settings, 60)
    made = tabulate([advice], [saved("peers", once)], ["sachs"], [], [], {})
    areas, pairs = made["areas"].set_index("learner")["sachs"], np.triu_indices(11, 1)
    theirs = average_precision_score(np.eye(11, k=1)[pairs], once[0][2].scores[pairs])
    assert areas["partial-correlation"] == pytest.approx(theirs, abs=1e-4)
    assert areas["consensus"] > 0.95


def test_offline_the_study_runs_on_what_is_bundled_and_names_the_rest(tmp_path):
    real = {"tables": ["gbsg2", "dream4_1"], "rows": 100, "learners": ["hc-bic"], "peers": []}
    config = with_config(tmp_path, {"real": real | {"probes": 2, "twins": 0, "subsets": 1}})
    said = blanketbench(tmp_path, "run", "real", "--cores", 2, *config).stderr
    accuracy = pd.read_csv(tmp_path / "results/real/accuracy.tsv", sep="\t")
    assert accuracy.groupby("table")["status"].first().to_dict() == {
        "dream4_1": "not-downloaded",
        "gbsg2": "ok",
    }
    assert "dream4_1 could not be downloaded" in said
