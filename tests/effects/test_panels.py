"""When a panel's past is held fixed, against statsmodels and known effects."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from design_traps import DESIGNS

import blanketbench as bb

ASKED = {"outcome": "y", "exposure": "x", "adjust_all": True, "group": "person", "time": "wave"}


def panel(**columns):
    person, wave = np.indices(columns["x"].shape).reshape(2, -1)
    cells = {name: values.ravel() for name, values in columns.items()}
    return pd.DataFrame({"person": person, "wave": wave} | cells)


def slow_exposure(waves):
    x, z, noise = np.random.default_rng(0).normal(size=(3, 60, waves)).cumsum(axis=2)
    return panel(x=x + z, z=z, y=0.5 * (x + z) + z + noise)


@pytest.mark.parametrize("waves", [2, 7, 20])
def test_a_slow_exposure_gets_two_way_fixed_effects_on_every_wave(waves):
    frame = slow_exposure(waves)
    theirs = smf.ols("y ~ x + z + C(person) + C(wave)", frame).fit()
    (found,) = bb.effect(frame, **ASKED).effects.itertuples()
    assert found.rows == len(frame)
    assert found.effect == pytest.approx(theirs.params["x"], abs=0.02)


def test_lags_that_are_asked_for_each_get_an_effect():
    assert bb.effect(slow_exposure(7), lags=2, **ASKED).effects["lag"].tolist() == [0, 1, 2]


def test_a_late_effect_is_found_unasked():
    found = bb.effect(DESIGNS["short-panel"](np.random.default_rng(2)).frame, **ASKED)
    assert found.effects["effect"].tolist() == pytest.approx([0, 0.8], abs=0.1)
    assert (
        "adjust for earlier values" in found.effects["note"][0]
        and found.effects["reference"][0] < -0.1
    )


@pytest.mark.parametrize("driver", ["y", "z"])
def test_a_past_that_drives_both_is_held_fixed(driver):
    x, y, z = np.random.default_rng(0).normal(size=(3, 30, 40))
    for wave in range(1, 40):
        past = {"y": y, "z": z}[driver][:, wave - 1]
        x[:, wave] += 0.7 * past
        y[:, wave] += 0.7 * past
    found = bb.effect(panel(x=x, y=y, z=z), **ASKED).effects.iloc[0]
    assert -0.12 < found["low"] < 0 < found["high"] < 0.12  # plain fixed effects give over 0.3


def test_a_trial_in_which_only_the_outcome_varies():
    rng = np.random.default_rng(0)
    x = np.repeat(rng.integers(2, size=(120, 1)), 4, axis=1)
    frame = panel(x=x, y=0.8 * x + rng.normal(size=(120, 1)) + rng.normal(size=(120, 4)))
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": frame["person"]}}
    theirs = smf.ols("y ~ x", frame).fit(**clustered).conf_int().loc["x"].tolist()
    study = bb.evaluate(frame, budget="quick", cores=1, learners=["hc-bic"], **ASKED)
    assert study.effects.iloc[0][["low", "high"]].tolist() == pytest.approx(theirs, abs=0.03)


def test_two_waves_get_a_graph_and_a_report(tmp_path):
    study = bb.evaluate(slow_exposure(2), budget="quick", cores=1, learners=["hc-bic"], **ASKED)
    study.save(tmp_path)
    assert "too few for lags" in (tmp_path / "report.html").read_text()
    asked = bb.load(tmp_path).ask(outcome="y", exposure="z", adjust_all=True)
    assert asked.effects["rows"][0] == 120


def test_one_of_many_lags_does_not_make_a_headline_by_chance():
    headlines = []
    for seed in range(20):
        x, y = np.random.default_rng(seed).normal(size=(2, 400))
        frame = pd.DataFrame({"step": range(400), "x": x, "y": y})
        headlines.append(str(bb.effect(frame, outcome="y", exposure="x", time="step", lags=10)))
    assert sum("later." in text for text in headlines) <= 3  # 8 would, at 5% for each lag


def test_an_effect_on_survival_is_said_to_be_one_on_risk():
    frame, keywords, _ = DESIGNS["censored"](np.random.default_rng(1))
    shuffled = frame.assign(x=frame["x"].to_numpy()[::-1])
    found = bb.effect(shuffled, outcome="y", exposure="x", adjust_all=True, **keywords)
    assert "No clear effect of x on the risk of the event at y = 5" in str(found)
