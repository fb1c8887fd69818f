"""An ordinary call on an ordinary table is right, or asks; and what it asks for delivers."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from asking import ask
from effect_traps import KINDS
from ordinary_tables import EVERY, ORDINARY, clean, coin, combined
from running import ROOT, blanketbench

import blanketbench as bb
from blanketbench.command.arguments import build_parser, keywords_of

FLAGS = r"--[a-z-]+(?: (?!--|if |or |and |can )[\w.-]*\w)*"


def drawn(name):
    return ORDINARY[name](np.random.default_rng(1))


def effect(frame, flags="", **keywords):
    pasted = keywords_of(build_parser().parse_args(["effect", "", *shlex.split(flags)]))
    del pasted["command"], pasted["table"]
    return bb.effect(frame, **{"outcome": "y", "exposure": "x"} | keywords | pasted)


def is_near(found, truth, column="effect"):
    """Within about three standard errors."""
    row, prefix = found.effects.iloc[0], "" if column == "effect" else f"{column}_"
    return abs(row[column] - truth) < 0.8 * (row[f"{prefix}high"] - row[f"{prefix}low"])


def question(found):
    figures = found.effects.filter(regex="^(effect|low|high|ratio|unadjusted|reference)")
    assert figures.isna().all(axis=None) and found.levels.empty
    return found.warnings["message"].item()


def roles(found):
    return found.plan.set_index("column")["role"].to_dict()


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def plain(rng):
    z, e, f = rng.normal(size=(3, 600))
    return pd.DataFrame({"z": z, "x": z + e, "y": 0.5 * (z + e) + z + f})


@pytest.mark.parametrize("name", ORDINARY)
def test_each_kind_is_right_or_asks(name):
    table = drawn(name)
    found = effect(table.frame, **table.keywords)
    assert set(found.plan["column"]) == set(table.frame)
    assert is_near(found, table.truth, table.column) or (table.may_ask and "--" in question(found))


@pytest.mark.parametrize("seed", range(12))
def test_features_in_combination(seed):
    table = combined(np.random.default_rng(seed))
    assert is_near(effect(table.frame, **table.keywords), table.truth)


@pytest.mark.parametrize("seed", range(8))
def test_a_clean_table_is_asked_nothing(seed):
    found = effect(clean(np.random.default_rng(seed)).frame, **EVERY)
    assert found.effects[["effect", "reference"]].notna().all(axis=None)
    assert set(roles(found).values()) == {"outcome", "exposure", "adjusted for"}


@pytest.mark.parametrize(
    ("name", "flags", "column", "truth"),
    [
        ("censored-flag", "--event-value 0", "ratio", 0.5),
        ("undeclared-censoring", "--event status --event-value 2", "ratio", 1),
        ("random-walks", "--time date", "effect", 0),
        ("no-order", "--adjust-all --forbid bill x --forbid visits x", "effect", 1),
    ],
)
def test_the_flag_that_is_asked_for_gives_the_truth(name, flags, column, truth):
    table = drawn(name)
    asked = effect(table.frame, **table.keywords)
    assert flags in " ".join([question(asked), *asked.cases["settle_with"]])
    assert is_near(effect(table.frame, flags, **table.keywords), truth, column)


def unsettled_tables(rng):
    z, e, f = rng.normal(size=(3, 800))
    base = pd.DataFrame({"z": z, "x": coin(rng, z)}).assign(y=lambda d: d["x"] + z + e)
    old = rng.random(800) < 0.6
    yield from (
        (table.frame, table.keywords) for table in map(drawn, ["censored-flag", "no-order"])
    )
    yield drawn("undeclared-censoring")[:2]
    yield base.assign(y=3 * old * base["x"] + e, sample_weight=np.where(old, 1, 9)), EVERY
    yield base.assign(before=f, after=base["y"] + f), EVERY
    yield base.assign(score=base["x"] + rng.random(800) / 2), EVERY
    yield base.assign(z=["lost", *z[1:].round(3).astype(str)]), EVERY
    yield base.assign(y=base["y"].mask(base["x"] * rng.random(800) > 0.8, 999)), EVERY
    yield KINDS["typo"](rng).frame, EVERY
    yield KINDS["no-overlap"](rng).frame, EVERY


@pytest.mark.parametrize("number", range(10))
def test_every_advised_flag_gives_a_figure_and_a_case_its_own(number, rng):
    frame, keywords = list(unsettled_tables(rng))[number]
    asked = effect(frame, **keywords)
    promised = dict(zip(asked.cases["settle_with"], asked.cases["effect"], strict=True))
    advised = re.findall(rf"{FLAGS}(?: {FLAGS})*", question(asked))
    assert advised
    for flags in {*advised, *promised}:
        flags = (
            f"--event status {flags}" if flags == "--event-value 1" and "status" in frame else flags
        )
        figure = effect(frame, flags, **keywords).effects["effect"][0]
        assert figure == pytest.approx(promised.get(flags, figure), abs=0.03), flags


def test_unsupported_layouts_are_named(rng, plain):
    time, died = rng.exponential(size=600), rng.integers(2, size=600)
    followed = plain.assign(y=time, died=died)
    visits = followed.assign(id=np.arange(600) // 3, y=time.reshape(-1, 3).cumsum(1).ravel())
    for frame, keywords, words in [
        (followed.assign(died=rng.integers(3, size=600)), {"event": "died"}, "Competing events"),
        (followed.assign(start=time * rng.random(600)), {"event": "died"}, "start and stop rows"),
        (visits.assign(died=died * (np.arange(600) % 3 == 2)), {"event": "died"}, "start and stop"),
        (plain.assign(c=np.arange(600) % 3), {"cluster": "c"}, "only 3 clusters"),
        (plain.assign(y=[f"{v:.3f}" if v > 0.1 else "<0.1" for v in time]), {}, "beyond a limit"),
    ]:
        assert words in question(effect(frame, **EVERY, **keywords))


def test_a_step_that_happens_once_has_no_later_lags(rng):
    step = (np.arange(300) >= 150) * 1
    frame = pd.DataFrame({"week": range(300), "x": step, "y": step + rng.normal(size=300)})
    found = effect(frame, time="week", lags=2)
    assert is_near(found, 1) and found.effects["effect"].isna().tolist() == [False, True, True]


@pytest.mark.parametrize("keywords", [{"group": "unit", "time": "wave"}, EVERY])
def test_staggered_adoption_has_an_effect_for_each_period(keywords):
    frame = drawn("staggered").frame
    found = effect(frame, **keywords)
    curve = found.curve.set_index("at")
    assert list(curve.index) == list(range(-5, 10)) and "with each other" in str(found)
    misses, widths = (
        curve["mean"] - np.maximum(0.5 * (curve.index + 1), 0),
        curve.eval("high - low"),
    )
    assert (misses.abs() < 0.8 * widths).all() and widths.max() < 2
    unexposed = smf.ols("y ~ C(unit) + C(wave)", frame[frame["x"] == 0]).fit()
    gains = (frame["y"] - unexposed.predict(frame))[frame["x"] == 1]
    assert found.effects["effect"][0] == pytest.approx(gains.mean(), abs=1e-4)
    drifting = frame.assign(y=frame["y"] + frame["wave"] * (frame["unit"] % 4 == 2))
    assert "drifting" in question(effect(drifting, **keywords))


def test_the_textbooks_figure_and_the_robustness_value_are_statsmodels(plain):
    row, fit = effect(plain, **EVERY).effects.iloc[0], smf.ols("y ~ x + z", plain).fit()
    theirs = [fit.params["x"], *fit.get_robustcov_results("HC1").conf_int()[1]]
    assert row[["reference", "reference_low", "reference_high"]].tolist() == pytest.approx(
        theirs, abs=1e-3
    )
    odds = fit.tvalues["x"] ** 2 / fit.df_resid
    clustered = effect(plain.assign(c=np.arange(600) % 20), cluster="c", **EVERY).effects.iloc[0]
    assert [row["robustness_value"], clustered["robustness_value"]] == pytest.approx(
        [(np.sqrt(odds**2 + 4 * odds) - odds) / 2] * 2, abs=0.02
    )


def test_an_id_is_no_covariate_and_a_restated_exposure_is_left_out(plain):
    further = {"seqn": np.arange(600) * 7, "square": plain["x"] ** 2, "high": plain["x"] > 1}
    found = effect(plain.assign(**further), **EVERY)
    assert [roles(found)[name] for name in further] == ["left out"] * 3 and is_near(found, 0.5)


def test_a_file_keeps_the_region_na(tmp_path):
    drawn("region-na").frame.to_csv(tmp_path / "sales.csv", index=False)
    assert is_near(effect(tmp_path / "sales.csv", **EVERY), 0)


def test_the_other_causes_of_a_censored_time_get_no_figure():
    effects = ask(drawn("undeclared-censoring").frame, outcome="time").answers.effects
    assert effects["effect"].isna().all() and effects["note"].str.contains("--event status").all()


def test_the_readmes_command(tmp_path):
    readme = (ROOT / "README.md").read_text().replace("\\\n", "")
    for line in re.findall(r"^blanketbench ((?:example|effect) [^#\n]+)", readme, re.MULTILINE):
        said = blanketbench(tmp_path, *line.split()).stdout
    row = pd.read_csv(tmp_path / "quitting/effects.tsv", sep="\t").iloc[0]
    assert row[["effect", "low", "high"]].tolist() == pytest.approx([3.4, 2.4, 4.4], abs=0.25)
    assert "a conventional regression gives +3.3" in said
    plan = pd.read_csv(tmp_path / "quitting/plan.tsv", sep="\t")
    for file in ("report.html", "methods.md"):
        text = (tmp_path / "quitting" / file).read_text()
        assert all(reason in text for reason in plan["reason"])


def test_leads_and_a_units_own_trend_do_not_upset_staggered_adoption():
    frame, keywords, truth, *_ = drawn("staggered")
    since = frame["wave"] - np.array([2, 5, 8, 99])[frame["unit"] % 4]
    leads = {f"lead{n}": (since == -n) * 1 for n in range(1, 9)}
    frame = frame.assign(**leads, late_trend=(frame["unit"] == 0) * (frame["wave"] - 1).clip(0))
    found = effect(frame, **keywords | EVERY)
    assert is_near(found, truth) and roles(found)["lead1"] == "left out"


def test_a_patients_baseline_is_an_amount_though_it_names_the_patient(rng):
    patient = np.repeat(range(60), 4)
    base, x = rng.integers(10, 60, 60)[patient], patient % 2
    y = x + base / 10 + 2 * rng.normal(size=60)[patient] + rng.normal(size=240)
    found = effect(pd.DataFrame({"id": patient, "base": base, "x": x, "y": y}), **EVERY)
    assert [roles(found)[name] for name in ("id", "base")] == ["cluster", "adjusted for"]


def test_matched_sets_and_a_decided_instrument_get_no_figure(plain, rng):
    matched = plain.assign(set=np.arange(600) // 3, y=np.arange(600) % 3 == 0)
    assert "matched case-control" in question(effect(matched, **EVERY))
    summed = plain.assign(a=(a := rng.normal(size=600)), near=a + plain["z"])
    assert "--exclude a" in question(effect(summed, instrument="near", **EVERY))


def test_relatives_of_many_levels(rng):
    frame = drawn("sixty-levels").frame
    town = frame["town"].str.removeprefix("town ").astype(int)
    for names in (
        [f"{'aA'[n % 2]}{n // 2}" for n in town],
        [f"{'tT'[n % 2]}own {n // 2}" for n in town],
        [f"{1 + n % 12:02}/{1 + n // 12:02}/2020" for n in town],  # either could be the day
    ):
        assert is_near(effect(frame.assign(town=names), **EVERY), 1)
    scores = frame.groupby("town")["y"].transform(lambda y: (y - y.mean()) / y.std())
    assert is_near(effect(frame.assign(score=scores), **EVERY), 1)


def test_missing_outcomes_that_depend_on_a_fixed_effect(rng):
    site, x = rng.integers(60, size=3000), rng.integers(2, size=3000)
    y = 2 * x * (site % 2) + rng.normal(size=3000)
    y[(site % 2 == 1) & (rng.random(3000) < 0.7)] = np.nan
    assert is_near(effect(pd.DataFrame({"site_id": site, "x": x, "y": y}), **EVERY), 1)


def test_years_by_months_are_a_series_and_three_clinics_no_restatement(rng, plain):
    year, month = np.divmod(np.arange(400), 12)
    walks = (
        drawn("random-walks").frame.assign(year=1980 + year, month=1 + month).drop(columns="date")
    )
    assert "drift" in question(effect(walks, **EVERY))
    clinic = rng.choice(list("abc"), 600)
    trial = plain.assign(clinic=clinic, x=clinic == "a", y=plain["y"] + (clinic == "b"))
    assert "so few are not supported" in question(effect(trial, **EVERY))


def test_a_change_whose_lag_rebuilds_the_outcome_is_named(plain):
    series = plain.assign(t=range(600), change=plain["y"].diff())
    assert "--exclude change" in question(effect(series, time="t", **EVERY))


def test_rows_that_count_for_nothing_and_the_columns_that_only_they_have(plain):
    weights = np.arange(600) % 3
    frame = plain.assign(
        w=weights, other=plain["z"].where(weights == 0) ** 2, site=np.arange(600) % 9
    )
    found = effect(frame, weights="w", group="site", **EVERY)
    assert (
        found.effects["rows"][0] == 400
        and is_near(found, 0.5)
        and roles(found)["other"] == "left out"
    )
