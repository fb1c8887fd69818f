"""`blanketbench evaluate`, through the real command."""

import re
import shlex
import shutil
import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import networkx
import numpy as np
import pandas as pd
import pyagrum
import pytest
from matplotlib.image import imread
from pgmpy.readwrite import BIFReader
from running import ROOT, blanketbench
from tables import draw

import blanketbench as bb
from blanketbench.analysis.evaluate import evaluate_announcing
from blanketbench.analysis.out_folder import OutFolder
from blanketbench.compare.budget import spares_probes, spend
from blanketbench.core.errors import InputError
from blanketbench.core.table import Scale, Table
from blanketbench.reading.case import read_truth
from blanketbench.reading.names import Names
from blanketbench.report.bif_export import to_bif, within_table_limit

NAMES = ["<script>", "=1+1", "a/b", "{x}", "$(x)", 'a "b"', "größe", "NA", "x&amp;\\"]
CHAIN = {frozenset(pair) for pair in pairwise(NAMES)}


def read(path):
    table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    return table.replace("^'(?=[-=])", "", regex=True)


def pairs(edges):
    return {frozenset(edge) for edge in edges}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A chain of awkwardly named columns, with awkward paths and every kind of flag."""
    folder, rng = tmp_path_factory.mktemp("evaluate") / "my {folder} $(x)", np.random.default_rng(0)
    (folder / "out").mkdir(parents=True)
    (folder / "out/notes.txt").write_text("mine")
    columns = [rng.integers(3, size=1500)]
    for _ in NAMES[1:]:
        columns.append(np.where(rng.random(1500) < 0.6, columns[-1], rng.integers(3, size=1500)))
    table = pd.DataFrame(np.array(["<b>", "table", "-1"])[np.array(columns).T], columns=NAMES)
    table.to_csv(folder / "it's {a} $table.csv", index=False)
    pd.DataFrame({"from": NAMES[:-1], "to": NAMES[1:]}).to_csv(folder / "truth.csv", index=False)
    (folder / "broken.py").write_text("def broken(frame, seed):\n    raise KeyError('<i>')")
    example = f"{ROOT}/examples/my_learner.py:strong_pairs"
    learners = [f"--learner={name}" for name in ("hc-bic", "k2", "broken.py:broken", example)]
    flags = ["--budget", "quick", "--truth", "truth.csv", "--require", *NAMES[:2], *learners]
    flags += ["--dag", "truth.csv", "--hidden"]
    done = blanketbench(folder, "evaluate", "it's {a} $table.csv", "--out", "out", *flags)
    return folder / "out", done.stdout


def test_the_scores_and_the_verdict(study):
    out, said = study
    scores = read(out / "scores.tsv").set_index("learner")
    assert scores["status"].to_dict() == {"broken": "crashed"} | dict.fromkeys(
        ["hc-bic", "k2", "strong_pairs", "empty"], "ok"
    )
    (best,) = scores.index[scores["recommended"] == "true"]
    found = pairs(read(out / f"graphs/{best}.tsv").to_numpy())
    f1 = 2 * len(found & CHAIN) / (len(found) + len(CHAIN))
    assert float(scores["skeleton_f1"][best]) == pytest.approx(f1, abs=1e-6) and f1 > 0.8
    assert f"use {best}: " in said and said.endswith("Report: out/report.html\n")
    assert said.index("your graph") < said.index(f"use {best}") and said.count("\n") <= 16
    assert "broken gave no result (crashed)" in said
    assert (out / "notes.txt").read_text() == "mine"


def test_the_exports_keep_names_and_load_elsewhere(study):
    out = study[0]
    for name in ("hc-bic", "consensus"):
        edges = read(out / f"graphs/{name}.tsv")[["source", "target"]].to_numpy().tolist()
        assert NAMES[:2] in edges and NAMES[1::-1] not in edges
    assert pairs(edges) == CHAIN
    assert pairs(networkx.read_graphml(out / "graphs/consensus.graphml").edges) == CHAIN
    column = dict(read(out / "network-names.tsv")[["bif_variable", "column"]].to_numpy())
    model = BIFReader(str(out / "network.bif")).get_model()
    assert model.check_model() and pairs(map(column.get, edge) for edge in model.edges) == CHAIN
    for cpd in model.cpds:
        if len(cpd.variables) == 2:  # a child copies its parent with chance 0.6 + 0.4 / 3
            assert cpd.values.max(axis=0) == pytest.approx([0.733] * 3, abs=0.07)
    assert pyagrum.loadBN(str(out / "network.bif")).sizeArcs() == len(CHAIN)


@pytest.mark.parametrize(
    "name",
    ["network.bif", *(f"graphs/consensus.{k}" for k in ("tsv", "dot", "graphml", "dagitty"))],
)
def test_we_read_back_the_graphs_that_we_write(study, name):
    graph, _ = read_truth(study[0] / name, Names(NAMES, NAMES))
    assert set(graph.named_pairs()) == set(pairwise(NAMES))


def test_the_pictures_keep_names_as_text(study):
    drawn = ElementTree.parse(study[0] / "graphs/consensus.svg")
    assert set(NAMES) <= {text.text.strip() for text in drawn.iterfind(".//{*}text")}
    assert (study[0] / "graphs/consensus.pdf").read_bytes().startswith(b"%PDF")
    assert imread(study[0] / "graphs/consensus.png")[..., :3].min() == 0


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_the_names(study):
    drawn = subprocess.check_output(["dot", "-Tsvg", study[0] / "graphs/consensus.dot"])
    assert set(NAMES) <= {
        text.text for text in ElementTree.fromstring(drawn).iterfind(".//{*}text")
    }


@pytest.mark.long
def test_the_written_config_repeats_the_study_through_snakemake(study, tmp_path):
    out = study[0]
    assert str(out.parent) not in (out / "config.yaml").read_text()
    exact = out / ".blanketbench/config.yaml"
    blanketbench(tmp_path, "run", "evaluate", "--cores", 2, "--configfile", exact)
    for path in [
        out / "scores.tsv",
        out / "network.bif",
        out / "check.tsv",
        *(out / "graphs").iterdir(),
    ]:
        repeated = tmp_path / "results/evaluate" / path.relative_to(out)
        assert repeated.read_bytes() == path.read_bytes(), path.name


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv is not there"),
        (["zoo.tsv", "--learner", "hc-bik"], "did you mean hc-bic?"),
        (["zoo.tsv", "--learner", "absent.py:f"], "there is no file absent.py"),
        (["zoo.tsv", "--require", "HAIR", "egs"], "--require: the table has no column 'egs'; did"),
        (["zoo.tsv", "--cores", "0"], "--cores: 0 is less than the minimum of 1"),
        (["zoo.tsv", "--out", "."], "scores.tsv is in the way"),
        (["zoo.tsv", "--out", "zoo.tsv"], "is a file"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(tmp_path, arguments, message):
    shutil.copy(ROOT / "resources/uci/zoo.tsv", tmp_path)
    (tmp_path / "scores.tsv").write_text("mine")
    said = blanketbench(tmp_path, "evaluate", "--out", "out", *arguments, status=2).stderr
    assert message in said and said.count("\n") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["scores.tsv", "zoo.tsv"]


def test_the_command_fails_when_no_learner_gives_a_result(tmp_path):
    table = ROOT / "resources/uci/zoo.tsv"
    done = blanketbench(tmp_path, "evaluate", table, "--out=out", "--learner=glasso", status=2)
    assert "no learner gave a result" in done.stderr and "Report" not in done.stdout


def test_inspect_prints_only_the_table(tmp_path):
    lines = blanketbench(tmp_path, "inspect", ROOT / "resources/uci/zoo.tsv").stdout.splitlines()
    assert lines[0] == "column\tkind\tstates\tmissing\tnote\tscale" and len(lines) == 18
    assert "legs\tcategorical\t6\t0\t\tordinal" in lines


def test_only_our_own_unchanged_files_are_replaced_or_removed(tmp_path):
    out = OutFolder(tmp_path)
    out.private.mkdir()
    out.publish({"kept": b"1", "graphs/stale": b"1", "edited": b"1"})
    (tmp_path / "edited").write_bytes(b"mine")
    out.publish({"kept": b"2"})
    assert (tmp_path / "kept").read_bytes() == b"2" and not (tmp_path / "graphs/stale").exists()
    with pytest.raises(InputError, match="edited is in the way"):
        out.publish({"kept": b"3", "edited": b"3"})
    assert [(tmp_path / name).read_bytes() for name in ("kept", "edited")] == [b"2", b"mine"]


def test_the_budget_says_what_it_skipped():
    table = Table.from_arrays(list(map(str, range(200))), np.eye(200), Scale.REAL)
    plan = spend("quick", table, {})
    assert "miic" not in plan["learners"] and "miic" in plan["notes"][-1]
    assert spend("quick", table, {"learners": ["miic"]})["learners"] == ["miic"]


def test_bif_names_never_clash_with_its_keywords_or_each_other(tmp_path):
    names = ["variable", "Variable", "vegetable oil", "1", "名前", "年齢", "probability", "e5"]
    labels = [["table", "default", "up to -1.5", "up to 1.5"]] * len(names)
    codes = np.random.default_rng(0).integers(4, size=(len(names), 50))
    (tmp_path / "a.bif").write_text(to_bif(np.eye(8, k=1, dtype=bool), codes, names, labels))
    model = BIFReader(str(tmp_path / "a.bif")).get_model()
    assert model.check_model() and len(model.edges) == 7
    assert pyagrum.loadBN(str(tmp_path / "a.bif")).sizeArcs() == 7


def test_a_huge_probability_table_loses_its_least_certain_parent():
    dag, confidence = np.zeros((4, 4), bool), np.tile([[0.9], [0.5], [0.8], [0]], 4)
    dag[:3, 3] = True
    assert within_table_limit(dag, [50] * 4, confidence)[:, 3].tolist() == [
        True,
        False,
        True,
        False,
    ]


def run_example(folder, page, name):
    text = (ROOT / page).read_text().replace("\\\n", "")
    for line in re.findall(rf"^blanketbench (example.*|evaluate {name}.*)", text, re.MULTILINE):
        blanketbench(folder, *shlex.split(line, comments=True))


def test_the_invented_cohort_gives_what_it_was_made_from(tmp_path):
    run_example(tmp_path, "docs/effects.md", "heart")
    effects, check = (
        pd.read_csv(tmp_path / f"study/{n}.tsv", sep="\t") for n in ("effects", "check")
    )
    direct = effects.query("is_direct > 0.9 and low > 0")
    assert set(direct["cause"]) == {"age", "pressure", "smoker"}
    assert check[["source", "finding"]][:2].to_numpy().tolist() == [
        ["smoker", "missing"],
        ["coffee", "unsupported"],
    ]
    assert "2,000 observations" in (tmp_path / "study/methods.md").read_text()
    (tmp_path / "heart.csv").write_text("mine")
    assert "already here" in blanketbench(tmp_path, "example", status=2).stderr
    assert (tmp_path / "heart.csv").read_text() == "mine"


def test_the_graph_is_learns_and_comes_first_and_the_clearly_behind_are_spared(tmp_path):
    frame, announced = draw(3000, 0, variables=20, mechanism="mixed")[0], []
    keywords = {"budget": "quick", "learners": ["orders", "hc-bic"], "cores": 1, "out": tmp_path}

    def announce(findings):
        announced.append((findings.consensus.matrix, list(tmp_path.rglob("hc-bic.log"))))

    study = evaluate_announcing(announce, frame, keywords)
    ((graph, logs),) = announced
    assert not logs and (graph == study._findings.consensus.matrix).all()
    pd.testing.assert_frame_equal(study.pairs, bb.learn(frame, budget="quick").pairs)
    scores = study.scores.set_index("learner")
    assert scores["mbr_auc"].isna().to_dict() == {"orders": False, "hc-bic": True, "empty": False}
    assert "clearly behind orders" in (tmp_path / "report.html").read_text()
    assert not spares_probes("thorough", study._findings.case.table)


def test_a_series_lags_count_against_a_learners_width():
    table = Table.from_arrays(
        list("abcdefghijk"), np.random.default_rng(0).random((11, 50)), Scale.REAL
    )
    assert {"flop", "miic"} <= set(spend("quick", table, {})["learners"])
    assert not {"flop", "miic"} & set(spend("quick", table, {}, lags=7)["learners"])
