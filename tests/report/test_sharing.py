"""No shared file gives a row away, and a user's text stays text."""

import base64
import json
import re
import subprocess

import numpy as np
import pandas as pd
import pytest
import yaml
from pgmpy.readwrite import BIFReader

import blanketbench as bb
from blanketbench.core.rare import round_quantiles
from blanketbench.core.tsv import read_tsv, tsv_text
from blanketbench.report.sharing.states import without_small_counts
from blanketbench.studies.config import checked_config

SECRETS = ["stronaut", "Kuru", "987654", "987,654", "Zebediah", "Ultra"]
QUESTIONS = [
    {"outcome": "salary", "exposure": "union", "adjust_all": True, "by": "job"},
    {"outcome": "salary", "exposure": "job", "adjust": ["age"], "not_na": ["987654"]},
    {"outcome": "bonus", "exposure": "salary", "adjust": ["age"], "not_na": ["987654"]},
    {"outcome": "bonus", "exposure": "union", "adjust": ["age"], "by": "salary", "na": ["987654"]},
    {"outcome": "bonus"},
    {"outcome": "salary", "inputs": ["job", "age"], "set": {"job": "clerk"}},
    {"outcome": "grade", "order": {"grade": ["low", "high", "Ultra"]}},
]


def staff(seed, rows):
    """One person has a job, a diagnosis and a salary of their own, and two share a grade."""
    rng = np.random.default_rng(seed)
    job, union = rng.choice(["clerk", "nurse"], rows), rng.choice(["no", "yes"], rows)
    salary = rng.normal(40_000, 2000, rows) + 9000 * (job == "nurse") + 4000 * (union == "yes")
    frame = pd.DataFrame({"job": job, "union": union, "salary": salary.round() * 1.0})
    frame["age"], frame["bonus"] = rng.integers(20, 65, rows), rng.normal(salary / 9, 90).round(2)
    frame["diagnosis"] = np.where((job == "nurse") ^ (rng.random(rows) < 0.1), "back", "flu")
    frame["grade"] = np.where(salary > 46_000, "high", "low").astype(object)
    frame["hours"] = rng.normal(38, 3, rows).round(2).astype(object)
    frame.loc[17, ["job", "diagnosis", "salary", "hours"]] = "Astronaut", "Kuru", 987654, "Zebediah"
    frame.loc[[3, 17], "grade"] = "Ultra"
    return frame


def shared_texts(folder):
    for path in folder.rglob("*.*"):
        if ".blanketbench" not in path.parts and path.suffix not in (".png", ".pdf"):
            text = path.read_text()
            for number, packed in enumerate(re.findall(r"base64,([\w+/=]+)", text)):
                yield f"{path.name} {number}", base64.b64decode(packed).decode()
            yield path.name, re.sub(r"base64,[\w+/=]+", "", text)


def assert_gives_nobody_away(folder, frame, home):
    counts = pd.concat([frame["salary"], frame["bonus"]]).value_counts()
    own = {f"{value:.10g}" for value in counts.index[counts < 5] if value % 50}
    for name, text in shared_texts(folder):
        assert [word for word in [*SECRETS, str(home)] if word in text] == [], name
        assert not re.search(r"\b(row|line) \d+|(?<![\d,.])[1-4] (rows?|events?)\b", text), name
        if not name.startswith(("consensus.svg", "report.html 0")):  # these are all coordinates
            labels = re.findall(r"(?:up.to.|over.| at |\n[^\t\n]*\t)([\d.]+)", text)
            assert not own.intersection(labels), name
    for name in ("levels", "subgroups"):
        if (path := folder / f"{name}.tsv").exists():
            assert not (read_tsv(path).filter(["rows", "events"]) < 5).any(axis=None)


@pytest.mark.parametrize(("seed", "asked"), list(enumerate(QUESTIONS)))
def test_no_shared_file_has_a_rare_value_a_small_count_or_a_folder(tmp_path, seed, asked):
    frame, out = staff(seed, [40, 90][seed % 2]), tmp_path / "study"
    (tmp_path / "staff.csv").write_text("Seen by Zebediah\n\n" + frame.to_csv(index=False))
    study = bb.learn(tmp_path / "staff.csv", out=out, **asked)
    assert_gives_nobody_away(out, frame, tmp_path)
    facts = re.search(r'id="facts"[^>]*>(.*?)</script', (out / "report.html").read_text())[1]
    counts = [n for link in json.loads(facts)["links"] for row in link["counts"] for n in row]
    assert counts and all(count % 5 == 0 for count in counts)
    assert BIFReader(out / "network.bif").get_model().check_model()
    assert "Ultra" in (out / ".blanketbench/network-names.tsv").read_text()
    assert "Zebediah" in str(study) and str(study) == str(bb.load(out))
    if "exposure" in asked:
        bb.effect(tmp_path / "staff.csv", out=tmp_path / "effect", **asked)
        assert_gives_nobody_away(tmp_path / "effect", frame, tmp_path)


def test_the_outlier_is_named_in_private_and_a_withheld_config_cannot_run(tmp_path):
    found = bb.effect(
        staff(0, 40), outcome="salary", exposure="union", adjust=["age"], out=tmp_path
    )
    assert "'salary' is 987654 in row 18" in str(found)
    assert "987654 in row 18" in (tmp_path / ".blanketbench/summary.txt").read_text()
    assert "'salary' has an extreme value" in (tmp_path / "warnings.tsv").read_text()
    bb.learn(staff(0, 40), na=["987654", "n/a"], out=(out := tmp_path / "study"))
    reading = yaml.safe_load((out / "config.yaml").read_text())["evaluate"]["reading"]
    with pytest.raises(ValueError, match=r"reading\.na"):
        checked_config({"evaluate": {"reading": reading}})


def test_git_stages_no_rows(tmp_path):
    bb.learn(staff(0, 40), out=tmp_path / "study")
    subprocess.run("git init -q && git add study", shell=True, cwd=tmp_path, check=True)
    staged = subprocess.check_output(["git", "ls-files"], cwd=tmp_path, text=True)
    assert "study/report.html" in staged and ".blanketbench" not in staged


def test_formulas_stay_text_and_come_back_exactly(tmp_path):
    names = ["=1+1", "+a", "-b", "@SUM(A1)", "'=c"]
    values = np.random.default_rng(0).normal(size=(200, 5)).cumsum(axis=1)
    frame = pd.DataFrame(values, columns=names).assign(kind=np.where(values[:, 0] > 0, "=x", "-y"))
    study = bb.learn(frame, outcome="-b", exposure="kind", out=tmp_path)
    for path in tmp_path.rglob("*.tsv"):
        cells = re.split("[\t\n]", path.read_text())
        assert not [cell for cell in cells if re.match(r'"?([=+@]|-[^\di])', cell)], path
    assert bb.learn(frame, truth=tmp_path / "graphs/consensus.tsv").edges.shape[0] > 0
    (tmp_path / ".blanketbench/study.npz").unlink()  # as after `git clone`
    loaded = bb.load(tmp_path)
    assert loaded.edges["source"].tolist() == study.edges["source"].tolist()
    assert loaded.plan["column"].tolist() == study.plan["column"].tolist()
    assert loaded.levels["level"].tolist() == study.levels["level"].tolist()


def test_any_text_survives_a_tsv(tmp_path):
    rng = np.random.default_rng(0)
    texts = list({"".join(rng.choice(list("'=+-@1.a \""), 3)) for _ in range(400)})
    (tmp_path / "t.tsv").write_text(tsv_text(table := pd.DataFrame({"text": texts, "=n": 1})))
    pd.testing.assert_frame_equal(read_tsv(tmp_path / "t.tsv", ["text"]), table)


@pytest.mark.parametrize("seed", range(20))
def test_round_quantiles_are_nobodys_own_and_leave_five_rows_outside(seed):
    rng = np.random.default_rng(seed)
    values = np.sort(rng.lognormal(rng.normal(0, 5), rng.uniform(0.01, 3), rng.integers(20, 500)))
    points = round_quantiles(values, np.linspace(0, 1, 9))
    assert len(points) >= 3 and not np.isin(points, values).any()
    assert values[4] <= points[0] and points[-1] <= values[-5]


def test_a_rare_state_keeps_its_frequency_but_not_its_place():
    counts = np.array([[50, 4], [50, 0], [50, 2]])
    assert without_small_counts(counts).tolist() == [[50, 2], [50, 2], [50, 2]]
    assert without_small_counts(counts[1:]).tolist() == [[50, 0], [50, 0]]


def test_no_code_event_count_or_total_gives_a_few_rows_away(tmp_path):
    rng, arm = np.random.default_rng(0), np.arange(120) % 2
    frame = pd.DataFrame(
        {"t": arm, "y": np.where(arm, np.arange(120) < 4, np.arange(120) < 60) * 1}
    )
    frame = frame.assign(age=rng.normal(50, 10, 120).round(1), job=rng.choice(["a1", "b1"], 120))
    frame.loc[3, ["age", "job"]] = 999, "Astronaut"
    frame = frame.sample(frac=1, random_state=0)
    found = bb.effect(frame, outcome="y", exposure="t", adjust_all=True, by="job", out=tmp_path)
    assert "999" in str(found) and found.levels["events"].tolist() == [30, 2]
    assert not [
        name for name, text in shared_texts(tmp_path) if re.search(r"(?<![\d.])999\b", text)
    ]
    assert read_tsv(tmp_path / "effects.tsv")["unadjusted"].isna().all()
    assert read_tsv(tmp_path / "levels.tsv")[["events", "mean", "adjusted"]].iloc[1].isna().all()
    assert (read_tsv(tmp_path / "subgroups.tsv")["rows"] % 5 == 0).all()
