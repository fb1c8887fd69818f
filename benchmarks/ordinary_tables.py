"""Ordinary tables that mislead an ordinary call, with the true effect of x on y."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit

EVERY = {"adjust_all": True}
PANEL = {"group": "unit", "time": "wave"}


class Ordinary(NamedTuple):
    frame: pd.DataFrame
    keywords: dict[str, Any]
    truth: float
    oracle: Any = None  # gives the width of the interval of the model that knows the true form
    may_ask: bool = False
    column: str = "effect"


def knowing(formula: str, **columns):
    return lambda: np.ptp(smf.ols(formula, columns).fit().conf_int().loc["x"])


def coin(rng, line):
    return (rng.random(len(line)) < expit(line)) * 1


def levels(rng, count: int, rows: int, as_numbers: bool = False) -> Ordinary:
    town, (age, e) = rng.integers(count, size=rows), rng.normal(size=(2, rows))
    u = rng.normal(size=count)[town]
    x = coin(rng, 1.2 * u + 0.3 * age)
    y = x + 2 * u + 0.5 * age + e
    names = 101 + town if as_numbers else [f"town {number}" for number in town]
    frame = pd.DataFrame({"town": names, "age": age, "x": x, "y": y})
    return Ordinary(frame, EVERY, 1, knowing("y ~ x + age + C(town)", **frame))


def many_levels(rng):
    return levels(rng, 20, 1500)


def sixty_levels(rng):
    return levels(rng, 60, 3000)


def numeric_codes(rng):
    return levels(rng, 30, 1500, as_numbers=True)


def gaps_in_groups(rng):
    unit, (e, f) = np.repeat(range(300), 5), rng.normal(size=(2, 1500))
    u = 3 * rng.normal(size=300)[unit]
    x = np.where(rng.random(1500) < 0.1, np.nan, u + e)
    frame = pd.DataFrame({"unit": unit, "x": x, "y": (u + e) - 2 * u + f})
    return Ordinary(frame, {"group": "unit"}, 1, knowing("y ~ x + C(unit)", **frame))


def missing_outcome(rng):
    x, (age, e) = rng.integers(2, size=4000), rng.normal(size=(2, 4000))
    y = np.where(coin(rng, 1.2 * age - 0.5), np.nan, x * (1 + age) + age + e)
    frame = pd.DataFrame({"age": age, "x": x, "y": y})
    return Ordinary(frame, EVERY, 1, knowing("y ~ x * age", **frame))


def _panel(unit, wave, x, y, truth):
    frame = pd.DataFrame({"unit": unit, "wave": wave, "x": x, "y": y})
    return Ordinary(frame, PANEL, truth, knowing("y ~ x + C(unit) + C(wave)", **frame))


def rotating_panel(rng):
    wave = (rng.integers(37, size=(400, 1)) + np.arange(4)).ravel()
    return _panel(np.repeat(range(400), 4), wave, *(0.5 * wave + rng.normal(size=(2, 1600))), 0)


def four_stores(rng):
    unit, wave = np.indices((4, 100)).reshape(2, -1)
    return _panel(unit, wave, *(rng.normal(size=100)[wave] + rng.normal(size=(2, 400))), 0)


def two_by_two(rng):
    unit, wave = rng.integers(2, size=(2, 1200))
    y = 2 * unit + 1.5 * wave + unit * wave + rng.normal(size=1200)
    return _panel(unit, wave, unit * wave, y, 1)


def staggered(rng):
    unit, wave = np.indices((80, 12)).reshape(2, -1)
    since = wave - np.array([2, 5, 8, 99])[unit % 4]
    x, gain = (since >= 0) * 1, np.maximum(0.5 * (since + 1), 0)
    y = rng.normal(size=80)[unit] + 0.1 * wave + gain + rng.normal(size=960)
    shape = {"x": gain / gain[x == 1].mean(), "y": y, "unit": unit, "wave": wave}
    oracle = knowing(
        "y ~ x + C(unit) + C(wave) + C(since)", **shape | {"x": x}, since=since.clip(0)
    )
    return _panel(unit, wave, x, y, gain[x == 1].mean())._replace(oracle=oracle)


def one_treated_unit(rng):
    unit, wave = np.indices((40, 12)).reshape(2, -1)
    x = (unit == 0) * (wave >= 6) * 1
    return _panel(unit, wave, x, x + rng.normal(size=(40, 12)).cumsum(1).ravel(), 1)._replace(
        oracle=None
    )


def _visits(rng, names, key):
    unit = np.repeat(range(200), 5)
    x, y = rng.normal(size=200)[unit] + rng.normal(size=(2, 1000))
    frame = pd.DataFrame({key: np.array(names)[unit], "x": x, "y": y})
    return Ordinary(frame, EVERY, 0, knowing("y ~ x + C(unit)", x=x, y=y, unit=unit))


def case_in_ids(rng):
    names = ["".join(letters) for letters in product("aAbBcCdD", repeat=3)]
    return _visits(rng, names, "unit")._replace(keywords={"group": "unit"})


def undeclared_visits(rng):
    return _visits(rng, range(1000, 1200), "patient_id")._replace(may_ask=True)


def _confounded(rng, shown, u, slope, truth):
    x = coin(rng, slope * (u - u.mean()))
    y = truth * x + 2 * u + rng.normal(size=len(u))
    return Ordinary(
        pd.DataFrame(shown).assign(x=x, y=y), EVERY, truth, knowing("y ~ x + u", x=x, y=y, u=u)
    )


def region_na(rng):
    region = rng.choice(["NA", "EU", "APAC"], 3000)
    return _confounded(rng, {"region": region}, (region == "NA") * 1.0, 2.5, 0)


def price_999(rng):
    price = rng.choice([19, 29, 49, 99, 149, 199, 249, 299, 349, 399, 999], 3000)
    return _confounded(rng, {"price": price}, price / 200, 0.5, 0)


def round_prices_and_999(rng):
    price = rng.choice([20, 30, 50, 100, 150, 200, 250, 300, 350, 400, 999], 3000)
    return _confounded(rng, {"price": price}, price / 200, 0.5, 0)


def detection_limit(rng):
    u = rng.normal(size=1000)
    crp = [f"{value:.2f}" if value >= 0.3 else "<0.3" for value in np.exp(u)]
    return _confounded(rng, {"crp": crp}, 0.75 * u, 1.6, 1)


def skipped_question(rng):
    works, hours = rng.random(3000) < 0.6, rng.normal(38, 10, 3000).round()
    shown = {"works": np.where(works, "yes", "no"), "hours": np.where(works, hours, np.nan)}
    return _confounded(rng, shown, works * hours / 25, 1, 1)


def restated_outcome(rng):
    age, e, f = rng.normal(size=(3, 1000))
    x = 0.5 * age + e
    y = 0.3 * x + 0.3 * age + f
    frame = pd.DataFrame({"age": age, "x": x, "y": y, "wage": np.exp(y), "low": (y < -0.8) * 1})
    return Ordinary(frame.round(4), EVERY, 0.3, knowing("y ~ x + age", **frame))


def restated_instrument(rng):
    college, (u, e, f) = rng.choice(["none", "two", "four"], 2000), rng.normal(size=(3, 2000))
    near = (college != "none") * 1
    x = 0.6 * near + u + e
    frame = pd.DataFrame({"near": near, "college": college, "x": x, "y": x + 2 * u + f})
    oracle = knowing("y ~ x", y=2 * u + f, x=0.6 * near)
    return Ordinary(frame, EVERY | {"instrument": "near"}, 1, oracle, may_ask=True)


def _followed(rng, ratio, rate, followed):
    x = rng.integers(2, size=1500)
    lasts, ends = rng.exponential(1 / rate / ratio**x), followed(x)
    return x, np.minimum(lasts, ends), (lasts <= ends) * 1


def _cox_width(x, time, died):
    return lambda: np.ptp(np.exp(sm.PHReg(time, x[:, None], died).fit().conf_int()))


def tied_times(rng):
    x, time, died = _followed(rng, 3, 0.3, lambda x: rng.uniform(2, 12, 1500))
    frame = pd.DataFrame({"x": x, "y": np.ceil(time), "died": died})
    return Ordinary(frame, {"event": "died"}, 3, _cox_width(x, time, died), column="ratio")


def censored_flag(rng):
    x, time, died = _followed(rng, 0.5, 0.2, lambda x: rng.uniform(0, np.where(x, 6, 12)))
    frame = pd.DataFrame({"x": x, "y": time, "censored": 1 - died})
    return Ordinary(frame, {"event": "censored"}, 0.5, _cox_width(x, time, died), True, "ratio")


def undeclared_censoring(rng):
    x, time, died = _followed(rng, 1, 0.2, lambda x: rng.uniform(0, np.where(x, 4, 12)))
    frame = pd.DataFrame({"x": x, "time": time, "status": 1 + died})
    return Ordinary(frame, EVERY | {"outcome": "time"}, 0, may_ask=True)


def random_walks(rng):
    x, y = rng.normal(size=(2, 400)).cumsum(axis=1)
    dates = pd.date_range("2020-01-01", periods=400).strftime("%Y-%m-%d")
    return Ordinary(pd.DataFrame({"date": dates, "x": x, "y": y}), {}, 0, may_ask=True)


def no_order(rng):
    z, e, f, g = rng.normal(size=(4, 1000))
    x = coin(rng, z)
    y = 0.5 * x + 0.5 * (visits := x + e) + z + f
    frame = pd.DataFrame({"z": z, "x": x, "visits": visits, "y": y, "bill": x + y + g})
    return Ordinary(frame, {}, 1, may_ask=True)


def rare_spend(rng):
    z = rng.normal(size=3000)
    x = coin(rng, 0.7 * z - 3.5)
    y = coin(rng, 0.4 * z + 0.8 * x - 3.2) * rng.lognormal(3, 0.8, 3000)
    truth = np.mean(expit(0.4 * z - 2.4) - expit(0.4 * z - 3.2)) * np.exp(3.32)

    def oracle():
        """A logistic regression for spending at all, times the mean amount."""
        fit = sm.Logit(y > 0, np.c_[np.ones(3000), z, x]).fit(disp=False)
        slopes = np.random.default_rng(0).multivariate_normal(fit.params, fit.cov_params(), 400)
        lines = slopes[:, :1] + slopes[:, 1:2] * z
        gains = (expit(lines + slopes[:, 2:]) - expit(lines)).mean(axis=1) * y[y > 0].mean()
        return np.ptp(np.quantile(gains, [0.025, 0.975]))

    return Ordinary(pd.DataFrame({"z": z, "x": x, "y": y}), EVERY, truth, oracle)


_EVERY = [
    *(many_levels, sixty_levels, gaps_in_groups, missing_outcome, rotating_panel, four_stores),
    *(two_by_two, staggered, case_in_ids, region_na, price_999, detection_limit, skipped_question),
    *(restated_outcome, restated_instrument, tied_times, censored_flag, undeclared_censoring),
    *(undeclared_visits, random_walks, no_order, rare_spend),
    *(numeric_codes, round_prices_and_999, one_treated_unit),
]
ORDINARY = {kind.__name__.replace("_", "-"): kind for kind in _EVERY}


def clean(rng) -> Ordinary:
    """Independent rows, and covariates of every scale that all came first."""
    rows, count = rng.choice([100, 300, 1000]), rng.integers(2, 8)
    z = rng.normal(size=(count, rows))
    shapes = [
        np.copy,
        np.exp,
        np.sign,
        lambda v: np.round(45 + 12 * v),
        lambda v: v.round().clip(-2, 2),
    ]
    frame = pd.DataFrame({f"z{n}": shapes[rng.integers(5)](one) for n, one in enumerate(z)})
    shown = ((frame - frame.mean()) / frame.std()).clip(-3, 3).to_numpy()
    into_x, into_y = (shown @ rng.normal(0, 0.4, (count, 2))).T
    x = coin(rng, into_x) if rng.random() < 0.6 else into_x + rng.normal(size=rows)
    line = 0.3 * x + into_y
    outcomes = [line + rng.normal(size=rows), coin(rng, line), rng.poisson(np.exp(line / 2))]
    outcomes += [rng.lognormal(line / 2, 0.7), rng.exponential(np.exp(line / 2))]
    frame["site"] = rng.choice(list("abcd"), rows)
    return Ordinary(frame.assign(x=x, y=outcomes[rng.integers(5)]), EVERY, np.nan)


def combined(rng) -> Ordinary:
    """Levels, groups, an unbalanced panel, clusters, weights, gaps and the outcome's scale, each
    by a toss. The effect is the same in every row."""
    has = dict(
        zip(["levels", "groups", "panel", "clusters", "weights"], rng.random(5) < 0.4, strict=True)
    )
    units = rng.choice([60, 150, 300])
    unit, wave = np.indices((units, rng.choice([4, 6]))).reshape(2, -1)
    kept = rng.random(len(unit)) < rng.choice([0.7, 1])
    unit, wave, rows = unit[kept], wave[kept], kept.sum()
    z = rng.normal(size=rows)
    frame, keywords, into_x, into_y = pd.DataFrame({"z": z}), dict(EVERY), 0.5 * z, 0.6 * z

    def confounding(groups):
        level = rng.normal(size=groups.max() + 1)[groups]
        return into_x + 0.7 * level, into_y + level

    if has["levels"]:
        town = rng.integers(rng.choice([5, 14, 15, 30, 60]), size=rows)
        frame["town"] = town if rng.random() < 0.3 else [f"town {n}" for n in town]
        into_x, into_y = confounding(town)
    if has["groups"] or has["panel"]:
        frame["unit_id"], (into_x, into_y) = unit, confounding(unit)
        keywords |= {"group": "unit_id"} if rng.random() < 0.7 else {}
    if has["panel"]:
        frame["wave"], (into_x, into_y) = wave, confounding(wave)
        keywords |= {"time": "wave"} if "group" in keywords else {}
    if has["clusters"]:
        frame["school"], keywords["cluster"] = unit // 3, "school"
        into_x, into_y = (one + 0.6 * rng.normal(size=units)[unit // 3] for one in (into_x, into_y))
    if has["weights"]:
        frame["w"], keywords["weights"] = rng.lognormal(0.2 * z, 0.4), "w"
    x = coin(rng, 0.7 * into_x) if rng.random() < 0.5 else into_x + rng.normal(size=rows)
    scale, line = rng.choice(["real", "skewed", "count", "binary"]), 0.5 * x + into_y
    y, truth = {
        "real": (line + rng.normal(size=rows), 0.5),
        "skewed": (1000 * (line + rng.exponential(size=rows)), 500),
        "count": (rng.poisson(np.maximum(12 + line, 0)), 0.5),
        "binary": ((rng.random(rows) < 0.5 + 0.08 * line) * 1, 0.04),
    }[scale]
    frame = frame.assign(x=x, y=y)
    for name in ("z", "x", "y"):
        if rng.random() < 0.3:  # at random, or by what is seen
            by = 0 if name == "z" or frame["z"].isna().any() else z
            frame[name] = frame[name].mask(coin(rng, np.full(rows, -2) + 0.6 * by) == 1)
    return Ordinary(frame, keywords, truth)
