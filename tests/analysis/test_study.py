"""`bb.evaluate`, in memory."""

import os

import networkx
import numpy as np
import pandas as pd
import pytest
from running import blanketbench

import blanketbench as bb

CHAIN = {("rain", "soil"), ("soil", "moss")}


def garden(rows=400):
    rng = np.random.default_rng(0)
    rain = rng.integers(3, size=rows)
    soil = np.where(rng.random(rows) < 0.7, rain, rng.integers(3, size=rows))
    return pd.DataFrame(
        {
            "rain": np.array(["low", "medium", "high"])[rain],
            "soil": np.array(["sand", "loam", "clay"])[soil],
            "moss": (2 * (soil == 1) + rng.normal(size=rows)).round(3),
            "gnome": rng.choice(["yes", "no"], rows),
        }
    )


def quick(table, **keywords):
    return bb.evaluate(table, **{"budget": "quick", "cores": 1} | keywords)


def saved_tables(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.tsv")}


@pytest.fixture(scope="module")
def study():
    return quick(garden(), tiers=[["rain"], ["soil"]], truth=networkx.DiGraph(list(CHAIN)))


def test_a_study_holds_its_tables_and_graphs(study):
    # Knowledge directs the first edge, and Meek's first rule then directs the second.
    assert set(study.graphs["consensus"]) == set(study.to_networkx().edges) == CHAIN
    assert study.edges["confidence"].min() > 0.9 and study.graphs["empty"] == []
    best = study.scores.set_index("learner").loc[study.recommended]
    assert best["recommended"] and best["skeleton_f1"] == 1


def test_a_notebook_shows_the_verdict_and_the_graph(study):
    page = study._repr_html_()
    assert (
        repr(study).splitlines()[0] in page
        and "rain → soil" in page
        and "<svg" in page
        and ">moss<" in page
    )


def test_python_and_the_command_give_the_same_tables_on_one_core_or_two(tmp_path):
    garden().to_csv(tmp_path / "garden.csv", index=False)
    quick(garden()).save(tmp_path / "frame")
    quick(tmp_path / "garden.csv", cores=2, out=tmp_path / "file")
    blanketbench(tmp_path, "evaluate", "garden.csv", "--out=command", "--budget=quick", "--cores=1")
    frame, file, command = (saved_tables(tmp_path / name) for name in ("frame", "file", "command"))
    assert len(frame) > 5 and frame == file == command


def test_functions_from_a_notebook_run_and_their_crashes_harm_nothing():
    target = "soil"

    def mine(frame, seed):
        return [("rain", target)]

    study = quick(garden(), learners=["hc-bic", mine, lambda frame, seed: os._exit(3)])
    statuses = dict(zip(study.scores["learner"], study.scores["status"], strict=True))
    assert statuses == {"hc-bic": "ok", "mine": "ok", "lambda": "crashed", "empty": "ok"}
    assert study.graphs["mine"] == [("rain", "soil")]


def test_only_what_a_change_affects_is_computed_again(tmp_path):
    calls, code = tmp_path / "calls.txt", tmp_path / "mine.py"
    code.write_text(
        f"def mine(frame, seed):\n    open({str(calls)!r}, 'a').write('x')\n    return []"
    )

    def runs_of_mine(*learners, **keywords):
        calls.write_text("")
        quick(garden(), learners=[*learners, f"{code}:mine"], out=tmp_path / "out", **keywords)
        return len(calls.read_text())

    assert runs_of_mine("hc-bic") == 1 + 3 + 16
    assert runs_of_mine("hc-bic", "k2", forbid=[("moss", "rain")]) == 0
    code.write_text(code.read_text().replace("[]", "()"))
    assert runs_of_mine("hc-bic") == 1 + 3 + 16


def test_nothing_beats_the_empty_graph_on_noise():
    study = quick(pd.DataFrame(np.random.default_rng(0).normal(size=(300, 6))).add_prefix("n"))
    assert study.recommended == "empty" and "nothing beats the empty graph" in repr(study)
    assert (study.scores["status"] == "ok").all() and study.warnings.empty


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"learners": ["random"]}, "no learner gave a result"),
        ({"budget": "quik"}, "did you mean quick"),
        ({"require": ("rain", "soil")}, "--require: 'rain' is not a list"),
        ({"learners": [3]}, "a name or a function"),
        ({"profile": "profiles/slurm"}, "as files"),
    ],
)
def test_a_mistake_raises(keywords, message):
    with pytest.raises(ValueError, match=message):
        quick(garden(), **keywords)


QUESTIONS = [
    {"outcome": "moss"},
    {"outcome": "moss", "exposure": "rain", "by": "gnome"},
    {"outcome": "rain", "exposure": "moss", "adjust_all": True},
    {"dag": [("rain", "moss"), ("gnome", "soil")], "hidden": True},
]


@pytest.fixture(scope="module")
def unasked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unasked")
    return quick(garden().mask(np.eye(400, 4, dtype=bool)), out=folder), folder


@pytest.mark.parametrize("question", QUESTIONS)
def test_asking_equals_a_fresh_call_also_after_loading(unasked, question, tmp_path):
    first, folder = unasked
    quick(garden().mask(np.eye(400, 4, dtype=bool)), **question).save(tmp_path / "fresh")
    first.ask(**question).save(tmp_path / "asked")
    bb.load(folder).ask(**question).save(tmp_path / "loaded")
    fresh, asked, loaded = (saved_tables(tmp_path / n) for n in ("fresh", "asked", "loaded"))
    assert fresh.keys() > saved_tables(folder).keys() and fresh == asked == loaded
    assert first.effects is None and first.pag is None


def test_a_loaded_study_saves_the_same_files_and_holds_no_pickle(study, tmp_path):
    study.ask(outcome="moss", exposure="soil", hidden=True).save(tmp_path / "a")
    loaded = bb.load(tmp_path / "a")
    loaded.save(tmp_path / "b")
    for path in (path for path in (tmp_path / "a").rglob("*.*") if path.is_file()):
        twin = tmp_path / "b" / path.relative_to(tmp_path / "a")
        assert path.parent.name == ".blanketbench" or twin.read_bytes() == path.read_bytes(), path
    state = np.load(tmp_path / "a/.blanketbench/study.npz", allow_pickle=False)
    assert all(array.dtype != object for array in state.values()) and len(loaded.pag) == 2


def test_a_folder_without_a_study_or_with_a_damaged_one_is_named(study, tmp_path):
    with pytest.raises(ValueError, match="holds no study"):
        bb.load(tmp_path)
    study.save(tmp_path)
    (tmp_path / ".blanketbench/study.npz").write_bytes(b"PK\x03\x04 and no more")
    with pytest.raises(ValueError, match="is damaged"):
        bb.load(tmp_path)


def test_an_effect_without_a_graph_has_the_same_figures(study):
    asked = {"outcome": "moss", "exposure": "soil", "adjust_all": True}
    alone = bb.effect(garden(), **asked).effects.drop(columns=["is_cause", "is_direct"])
    pd.testing.assert_frame_equal(alone, study.ask(**asked).effects[alone.columns][:2])


def test_probes_are_planted_on_as_many_rows_as_the_budget_says(tmp_path):
    def counting(frame, seed):
        with (tmp_path / "shapes").open("a") as shapes:
            print(*frame.shape, file=shapes)
        return []

    quick(garden(1500), learners=["hc-bic", counting])
    shapes = set((tmp_path / "shapes").read_text().splitlines())
    assert {"1500 4"} < shapes
    assert {shape for shape in shapes if shape.endswith(" 5")} == {"1000 5"}
