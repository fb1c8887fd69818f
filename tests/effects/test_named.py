"""A named exposure: against other libraries, cases worked on paper, and a real study."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from asking import ask
from effect_traps import KINDS
from running import ROOT
from scipy.special import expit
from statsmodels.stats.proportion import confint_proportions_2indep
from systems import EDGES, confounded_treatment, given_the_truth, linear

import blanketbench as bb
from blanketbench.effects.intervals import Moments, pool
from blanketbench.effects.scores import LevelScores
from blanketbench.effects.sensitivity import e_value
from blanketbench.report import exposure_words


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def effect(frame, **keywords):
    return bb.effect(frame, **{"outcome": "y", "exposure": "x", "adjust_all": True} | keywords)


def holds(row, truth):
    return row["low"] < truth < row["high"]


def test_nhefs_agrees_with_the_textbook():
    found = effect(ROOT / "resources/studies/nhefs.csv.gz", outcome="wt82_71", exposure="qsmk")
    row = found.effects.iloc[0]
    assert row[["effect", "low", "high"]].tolist() == pytest.approx([3.4, 2.4, 4.5], abs=0.25)
    assert found.levels["rows"].tolist() == [1163, 403] and found.warnings.empty
    assert found.balance["before"].abs().max() > 0.25 > 0.1 > found.balance["after"].abs().max()


@pytest.mark.parametrize("kind", ["trial", "weak-confounders", "curved", "varying", "counts"])
def test_it_is_as_sure_as_the_regression_that_knows_the_form(kind, rng):
    frame, _, formula = KINDS[kind](rng)
    row, theirs = effect(frame).effects.iloc[0], smf.ols(formula, frame).fit(cov_type="HC3")
    assert row["effect"] == pytest.approx(theirs.params["x"], abs=theirs.bse["x"])
    assert 0.85 < (row["high"] - row["low"]) / np.ptp(theirs.conf_int().loc["x"]) < 1.4
    assert ("where z0 is" in row["note"]) == (kind == "varying")
    assert ("give --exposure x --by z0" in row["note"]) == (kind == "varying")


@pytest.mark.parametrize("estimand", ["ate", "att", "overlap"])
@pytest.mark.parametrize("wrong", ["outcome", "propensity"])
def test_a_score_is_right_if_either_model_is(estimand, wrong, rng):
    z, chance = rng.normal(size=200_000), rng.random(200_000)
    true = expit(z - 0.5)
    x, change = chance < true, 1 + z * (wrong == "outcome")
    y = z + x * change + rng.normal(size=len(z))
    expected = np.array([z, z + change]) * (wrong != "outcome")
    propensity = true if wrong == "outcome" else np.full(len(z), 0.4)
    scores = LevelScores(
        y, np.array([~x, x]), expected, np.array([1 - propensity, propensity]), estimand
    )
    tilt = {"ate": None, "att": true, "overlap": true * (1 - true)}[estimand]
    found = np.diff(scores.moments(np.ones(len(z), bool)).values)
    assert found == pytest.approx(np.average(change, weights=tilt), abs=0.025)


def test_without_covariates_a_risk_difference_is_newcombes(rng):
    frame = pd.DataFrame({"x": np.arange(120) < 40, "y": rng.random(120) < 0.25}) * 1
    row, events = effect(frame).effects.iloc[0], frame.groupby("x")["y"].sum()
    counts = events[1], 40, events[0], 80
    assert row[["low", "high"]].tolist() == pytest.approx(
        confint_proportions_2indep(*counts, method="newcomb"), abs=0.01
    )
    assert row["ratio"] == pytest.approx(2 * events[1] / events[0], rel=0.02)


def test_rubins_rules_and_the_e_value_on_paper():
    imputed = [Moments(np.array([v]), np.array([[0.3, 0.4]]), np.array([1e9])) for v in (1, 2, 3)]
    assert pool(imputed).covariance.item() == pytest.approx(0.25 + (1 + 1 / 3) * 1)
    assert [e_value(3.9), e_value(1 / 3.9)] == pytest.approx([7.26] * 2, abs=0.01)


def test_several_levels_and_their_subgroups(rng):
    z, sex = rng.normal(size=3000), rng.choice(["f", "m"], 3000)
    arm = np.argmax(rng.gumbel(size=(3000, 3)) + np.outer(z, [0, 0.6, -0.6]) + [0.5, 0, 0], axis=1)
    y = z + np.array([0, 1, -2])[arm] * np.where(sex == "f", 1.5, 0.5) + rng.normal(size=3000)
    frame = pd.DataFrame({"z": z, "sex": sex, "x": np.array(["usual", "a", "b"])[arm], "y": y})
    found = effect(frame, by="sex")
    assert found.effects.set_index("contrast")["effect"].to_dict() == pytest.approx(
        {"a against usual": 1, "b against usual": -2}, abs=0.15
    )
    parts = found.subgroups.query("contrast == 'b against usual'").set_index("level")
    assert parts["effect"].to_dict() == pytest.approx({"f": -3, "m": -1}, abs=0.2)
    assert parts["rows"].sum() == 3000


def test_a_dose_curve_follows_the_true_one(rng):
    z, e, f = rng.normal(size=(3, 3000))
    curve = effect(pd.DataFrame({"z": z, "x": z + e, "y": np.sin(z + e) + z + f})).curve
    assert np.abs(curve["mean"] - np.sin(curve["at"])).max() < 0.3
    assert (
        curve["low"].lt(np.sin(curve["at"])) & curve["high"].gt(np.sin(curve["at"]))
    ).mean() > 0.7


def test_gaps_in_a_curved_confounder_keep_their_rows_and_widen_the_interval(rng):
    frame, truth, _ = KINDS["curved"](rng)
    gapped = frame.assign(z0=frame["z0"].mask(rng.random(1000) < 0.4))
    whole, row = (effect(table).effects.iloc[0] for table in (frame, gapped))
    assert row["rows"] == 1000 and holds(row, truth)
    assert row["high"] - row["low"] > whole["high"] - whole["low"]


def test_a_rare_level_without_events_gets_a_wide_interval(rng):
    found = effect(KINDS["rare-level"](rng).frame)
    row = found.effects.iloc[0]
    assert holds(row, 0) and 0.28 < row["high"] - row["low"] < 0.45 and found.warnings.empty
    assert "only 8 rows, and no event" in row["note"] and row["ratio_high"] > 2


@pytest.mark.parametrize("column", ["x", "y"])
def test_a_typo_is_named_by_its_row_and_line(column, rng, tmp_path):
    frame = KINDS["typo"](rng).frame.drop(17).reset_index(drop=True)
    frame.loc[40, column] = 2500
    frame.to_csv(tmp_path / "typed.csv", index=False)
    found = effect(tmp_path / "typed.csv")
    assert f"'{column}' is 2500 in row 41 (line 42)" in found.warnings["message"].item()
    assert holds(found.cases.iloc[-1], 0.5) and np.isnan(found.effects["effect"][0])
    assert found.cases["high"].iloc[-1] < 0.65


def test_poor_overlap_names_the_estimand_that_can_be_answered(rng):
    frame = KINDS["no-overlap"](rng).frame
    assert (
        "give --estimand overlap" in effect(frame).warnings.set_index("kind")["message"]["overlap"]
    )
    found = effect(frame, estimand="overlap")
    assert found.warnings.empty and holds(found.effects.iloc[0], 0.5)
    z = rng.normal(size=4000)
    few = pd.DataFrame(
        {"z": z, "x": rng.random(4000) < 0.5 * expit(8 * z - 8), "y": z + rng.random(4000)}
    )
    assert "give --estimand att" in effect(few).warnings["message"].item()
    restated = effect(frame.assign(copy=frame["x"] + rng.normal(size=1000) / 5), estimand="overlap")
    assert "--exclude copy" in restated.warnings["message"].iloc[0]


def test_all_rows_count_and_not_only_the_graphs_sample(rng):
    z, e, f = rng.normal(size=(3, 20_000))
    frame = pd.DataFrame({"z": z, "x": z + e, "y": 0.03 * (z + e) + z + f})
    row = ask(frame, outcome="y", exposure="x", adjust_all=True).answers.effects.iloc[0]
    assert row["rows"] == 20_000 and 0 < row["low"] < 0.03 < row["high"] < 0.06


def test_copied_rows_do_not_narrow_the_interval(rng):
    frame = KINDS["trial"](rng).frame
    once, thrice = (effect(table).effects.iloc[0] for table in (frame, pd.concat([frame] * 3)))
    assert thrice["high"] - thrice["low"] == pytest.approx(once["high"] - once["low"], rel=0.15)


def test_what_comes_after_the_exposure_is_not_adjusted_for():
    answers = given_the_truth(linear(EDGES), EDGES, outcome="y", exposure="x")
    row = answers.effects.iloc[0]
    assert row["adjust_for"] == "z" and holds(row, 0.7 + 0.7**2) and answers.named.cases.empty


def test_an_unplaced_column_gives_cases_and_each_flag_settles_one():
    frame, asked = confounded_treatment(), {"outcome": "harm", "exposure": "dose"}
    answers = ask(frame, {"last": ["harm"]}, **asked).answers
    cases, row = answers.named.cases.set_index("assumption"), answers.effects.iloc[0]
    assert cases["effect"].to_dict() == pytest.approx(
        {"if severity came first": -0.5, "if severity came after dose": 0.5}, abs=0.08
    )
    assert row[["effect", "low", "high"]].isna().all()
    assert "depends on what came first" in exposure_words.headline(answers)


def test_a_confounder_and_a_mediator_that_cancel_still_give_cases(rng):
    z, e, f, g = rng.normal(size=(4, 3000))
    x = z + e
    frame = pd.DataFrame({"z": z, "x": x, "m": x + f, "y": z - 0.5 * (x + f) + g})
    cases = effect(frame, adjust_all=False).cases
    assert cases["effect"].min() == pytest.approx(-0.5, abs=0.08)


def test_naming_an_exposure_turns_no_edge_into_it_from_the_outcome():
    answers = ask(linear([("y", "x"), ("a", "x")]), outcome="y", exposure="x").answers
    names = answers.posterior.case.table.names
    assert answers.posterior.consensus.direction[names.index("y"), names.index("x")] == 0


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"adjust": ["y"]}, "--adjust: 'y' is the outcome"),
        ({"by": "x"}, "--by: 'x' is the exposure"),
        ({"adjust": "m", "last": ["m"]}, "puts 'm' after the exposure"),
        ({"first": ["y"]}, "puts the outcome 'y' before 'x'"),
        ({"estimand": "att"}, "needs an exposure with two levels"),
        ({"estimand": "atc"}, "unknown name 'atc'"),
        ({"adjust": ["--out"]}, "no column '--out'"),
    ],
)
def test_a_mistake_names_its_option(keywords, message):
    with pytest.raises(ValueError, match=message):
        effect(linear(EDGES)[:200], **keywords)


def test_numbered_arms_get_a_hint_that_gives_each_its_contrast(rng):
    arm = rng.integers(1, 4, 200)
    frame = pd.DataFrame({"trial arm": arm, "y": arm + rng.normal(size=200)})
    asked = {"outcome": "y", "exposure": "trial arm"}
    assert "--categorical 'trial arm'" in str(bb.effect(frame, **asked))
    assert len(bb.effect(frame, categorical=["trial arm"], **asked).effects) == 2
