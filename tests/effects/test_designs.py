"""Each design against its true effect, statsmodels, and the manual's examples."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from asking import ask, prepared
from design_traps import DESIGNS
from running import ROOT
from tables import draw

import blanketbench as bb
from blanketbench.core.errors import InputError
from blanketbench.core.locations import STUDIES

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/designs.md").read_text(), re.DOTALL)


def drawn(name):
    return DESIGNS[name](np.random.default_rng(1))


def effects(frame, **keywords):
    return bb.effect(
        frame, **{"outcome": "y", "exposure": "x", "adjust_all": True} | keywords
    ).effects


@pytest.mark.parametrize("name", [name for name in DESIGNS if name != "weak-instrument"])
def test_the_true_effect(name):
    frame, keywords, truths = drawn(name)
    for row, truth in zip(effects(frame, **keywords).itertuples(), truths, strict=False):
        assert abs(row.effect - truth) < 0.75 * (row.high - row.low) < 0.7


def test_a_hazard_ratio_is_coxs():
    frame, keywords, _ = drawn("censored")
    cox = smf.phreg("y ~ x + z", frame, status=frame["died"]).fit()
    found = effects(frame, **keywords).iloc[0][["ratio", "ratio_low", "ratio_high"]].tolist()
    assert found == pytest.approx(np.exp([cox.params[0], *cox.conf_int()[0]]), rel=0.03)


def test_fixed_effects_and_their_clustered_errors_are_statsmodels():
    frame = drawn("year-shocks").frame
    fit = smf.ols("y ~ x + C(person)", frame).fit(
        cov_type="cluster", cov_kwds={"groups": frame["person"]}
    )
    found = effects(frame.drop(columns="wave"), group="person").iloc[0]
    assert found[["effect", "low", "high"]].tolist() == pytest.approx(
        [fit.params["x"], *fit.conf_int().loc["x"]], abs=0.01
    )


def test_a_useless_instrument_and_a_hidden_confounder_give_no_figure():
    frame = drawn("instrument").frame
    useless = bb.effect(
        frame.assign(z=frame["z"].to_numpy()[::-1]), outcome="y", exposure="x", instrument="z"
    )
    assert useless.effects["high"][0] == np.inf and "is weak" in str(useless)
    study = bb.evaluate(
        frame, outcome="y", exposure="x", dag=[("u", "x"), ("u", "y"), ("x", "y")],
        budget="quick", cores=1, learners=["hc-bic"],
    )  # fmt: skip
    assert np.isnan(study.effects["effect"][0]) and "cannot be identified" in str(study)


def test_an_experiment_directs_an_edge_that_no_collider_does():
    rng = np.random.default_rng(0)
    (a, e, forced), is_set = rng.normal(size=(3, 600)), rng.random(600) < 0.5
    frame = pd.DataFrame({"b": np.where(is_set, 1.4 * forced, a + e), "a": a, "on": is_set * 1})
    assert ask(frame, intervened={"on": "b"}).edges == {("a", "b", 0)}


@pytest.mark.parametrize("setting", ["intervened", "context"])
def test_the_scenarios_have_columns_that_nothing_causes(setting):
    case = draw(300, 0, variables=9, **{setting: 3})[1]
    assert (
        len(case.table.given) == (3 if setting == "intervened" else 1) < len(case.truth.names) == 9
    )


def test_a_design_that_was_not_declared_gets_a_hint():
    for table, flag in ("gbsg2", "--event cens"), ("nhanes2", "--weights finalwgt"):
        warnings = prepared(pd.read_csv(STUDIES / f"{table}.csv.gz"))[1].warnings
        assert any(flag in warning.message for warning in warnings if warning.kind == "design")


@pytest.mark.parametrize(
    ("column", "keywords", "message"),
    [
        ([-1, 1], {"weights": "c"}, "negative"),
        (range(20), {"event": "c"}, "two values"),
        ([0, 1], {"event": "c", "event_value": 2}, "and no '2'"),
        (["x", "nobody"], {"intervened": "c"}, "nobody"),
        ([1, 2], {"event": "c", "time": "old"}, "cannot go with"),
    ],
)
def test_bad_input(column, keywords, message):
    with pytest.raises(InputError, match=message):
        effects(drawn("weighted").frame.assign(c=np.resize(column, 1000)), **keywords)


@pytest.mark.parametrize("example", EXAMPLES[1:])
def test_the_manuals_examples(example, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(EXAMPLES[0] + example, names := {})
    assert np.isfinite(names["found"].effects["effect"][0])
