"""A table of each design, with the true effect of x on y. The tests use them too."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

HORIZON, HAZARD_RATIO = 5.0, 0.7


class Designed(NamedTuple):
    frame: pd.DataFrame
    keywords: dict[str, Any]
    effects: list[float]  # at each lag


def censored(rng) -> Designed:
    """The treated are sicker, and are followed for less time."""
    z = rng.normal(size=1000)
    x = (rng.random(1000) < expit(0.6 * z)) * 1
    lasts = rng.exponential(10 / (np.exp(0.5 * z) * HAZARD_RATIO**x))
    followed = rng.exponential(np.where(x, 8, 20))
    frame = pd.DataFrame({"z": z, "x": x, "y": np.minimum(lasts, followed)})
    nodes, shares = np.polynomial.hermite_e.hermegauss(30)
    spared = np.exp(-HORIZON / 10 * np.exp(0.5 * nodes))
    effect = np.average(spared - spared**HAZARD_RATIO, weights=shares)
    keywords = {"event": "died", "horizon": HORIZON}
    return Designed(frame.assign(died=(lasts <= followed) * 1), keywords, [effect])


def weighted(rng) -> Designed:
    """The old are 60% of the rows and 20% of the population, and only they respond."""
    old = (rng.random(1000) < 0.6) * 1
    x = (rng.random(1000) < 0.4 + 0.2 * old) * 1
    frame = pd.DataFrame({"old": old, "x": x, "y": old + 2 * old * x + rng.normal(size=1000)})
    return Designed(frame.assign(w=np.where(old, 1, 6)), {"weights": "w"}, [0.4])


def clustered(rng) -> Designed:
    school = np.repeat(range(50), 20)
    z, e, f = rng.normal(size=(3, 1000))
    x = 0.5 * z + rng.normal(size=50)[school] + e
    y = 0.3 * x + z + rng.normal(size=50)[school] + f
    frame = pd.DataFrame({"school": school, "z": z, "x": x, "y": y})
    return Designed(frame, {"cluster": "school"}, [0.3])


def _panel(x: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    person, wave = np.indices(x.shape).reshape(2, -1)
    return pd.DataFrame({"person": person, "wave": wave, "x": x.ravel(), "y": y.ravel()})


def short_panel(rng) -> Designed:
    level = rng.normal(size=(300, 1))
    x = level + rng.normal(size=(300, 5))
    y = 0.8 * x[:, :-1] + level + rng.normal(size=(300, 4))
    return Designed(_panel(x[:, 1:], y), {"group": "person", "time": "wave"}, [0, 0.8])


def year_shocks(rng) -> Designed:
    shared = rng.normal(size=(50, 1)) + rng.normal(size=20)
    x, y = shared + rng.normal(size=(2, 50, 20))
    return Designed(_panel(x, y), {"group": "person", "time": "wave"}, [0])


def arm_per_person(rng) -> Designed:
    x = np.repeat(rng.integers(2, size=(120, 1)), 5, axis=1)
    y = 0.8 * x + rng.normal(size=(120, 1)) + rng.normal(size=(120, 5))
    frame = _panel(x, y).drop(columns="wave").assign(z=rng.normal(size=600))
    return Designed(frame, {"group": "person"}, [0.8])


def instrument(rng, strength: float = 0.6) -> Designed:
    z, u, e, f = rng.normal(size=(4, 1000))
    x = strength * z + u + e
    return Designed(
        pd.DataFrame({"z": z, "x": x, "y": 0.3 * x + u + f}), {"instrument": "z"}, [0.3]
    )


def weak_instrument(rng) -> Designed:
    return instrument(rng, strength=0.07)


def front_door(rng) -> Designed:
    u, d, e, f = rng.normal(size=(4, 1000))
    x = u + d
    m = 0.8 * x + e
    graph = [("u", "x"), ("u", "y"), ("x", "m"), ("m", "y")]
    frame = pd.DataFrame({"x": x, "m": m, "y": 0.7 * m + 1.5 * u + f})
    return Designed(frame, {"dag": graph, "adjust_all": False}, [0.56])


def intervened(rng) -> Designed:
    """In a third of the rows the outcome itself was set, so that they say nothing of its causes."""
    z, e, f, forced = rng.normal(size=(4, 900))
    target = rng.choice(["", "x", "y"], 900)
    x = np.where(target == "x", forced, z + e)
    y = np.where(target == "y", forced, 0.5 * x + z + f)
    frame = pd.DataFrame({"z": z, "x": x, "y": y, "set": target})
    return Designed(frame, {"intervened": "set"}, [0.5])


_PANELS = [short_panel, year_shocks, arm_per_person]
_CONFOUNDED = [instrument, weak_instrument, front_door]
_EVERY = [censored, weighted, clustered, *_PANELS, *_CONFOUNDED, intervened]
DESIGNS = {design.__name__.replace("_", "-"): design for design in _EVERY}
