"""Kinds of table that mislead an estimate of the effect of x on y. The tests use them too."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit


class Trap(NamedTuple):
    frame: pd.DataFrame
    effect: float
    formula: str  # of the regression that knows the true form


def _frame(z, x, y) -> pd.DataFrame:
    return pd.DataFrame(z).add_prefix("z").assign(x=x, y=y)


def trial(rng) -> Trap:
    z, x = rng.normal(size=(200, 5)), rng.integers(2, size=200)
    y = 0.35 * x + 0.5 * z[:, 0] + 0.3 * z[:, 1] + rng.normal(size=200)
    return Trap(_frame(z, x, y), 0.35, "y ~ x + z0 + z1")


def weak_confounders(rng) -> Trap:
    z = rng.normal(size=(1000, 30))
    x = 0.07 * z.sum(axis=1) + rng.normal(size=1000)
    y = 0.2 * x + 0.07 * z.sum(axis=1) + rng.normal(size=1000)
    return Trap(_frame(z, x, y), 0.2, "y ~ x" + "".join(f" + z{n}" for n in range(30)))


def curved(rng) -> Trap:
    z, e, f = rng.normal(size=(3, 1000))
    x = 2 * z**2 + e
    return Trap(_frame(z, x, 0.2 * x + 0.5 * z**2 + f), 0.2, "y ~ x + I(z0**2)")


def skewed_confounder(rng) -> Trap:
    z, e, f = rng.normal(size=(3, 1000))
    x = np.exp(z) + e
    return Trap(_frame(np.exp(z), x, 0.5 * x + np.exp(z) + f), 0.5, "y ~ x + z0")


def varying(rng) -> Trap:
    z, e = rng.normal(size=(2, 2000))
    x = (rng.random(2000) < expit(z + 1)) * 1
    return Trap(_frame(z, x, z + x * (1 + 2 * z) + e), 1, "y ~ x * center(z0)")


def counts(rng) -> Trap:
    z, e = rng.normal(size=(2, 1000))
    return Trap(_frame(z, np.exp(e), rng.poisson(10 + 5 * np.exp(e))), 5, "y ~ x")


def typo(rng) -> Trap:
    z, (e, f) = rng.normal(size=(500, 2)), rng.normal(size=(2, 500))
    frame = _frame(z, z[:, 0] + e, 0.5 * (z[:, 0] + e) + z[:, 0] + f)
    frame.loc[17, "x"] = 2500
    return Trap(frame, 0.5, "y ~ x + z0")


def many_gaps(rng) -> Trap:
    z, (e, f) = rng.normal(size=(1000, 3)), rng.normal(size=(2, 1000))
    x = 0.7 * z.sum(axis=1) + e
    frame = _frame(z, x, 0.5 * x + 0.7 * z.sum(axis=1) + f)
    return Trap(frame.mask(rng.random(frame.shape) < 0.6), 0.5, "y ~ x + z0 + z1 + z2")


def rare_level(rng) -> Trap:
    x = rng.permutation(1000) < 8
    y = (rng.random(1000) < 0.1) & ~x
    return Trap(_frame(rng.normal(size=1000), x * 1, y * 1), 0, "y ~ x")


def no_overlap(rng) -> Trap:
    z = rng.normal(size=(1000, 2))
    x = (rng.random(1000) < expit(8 * z[:, 0])) * 1
    y = 0.5 * x + z[:, 0] ** 3 + rng.normal(size=1000)
    return Trap(_frame(z, x, y), 0.5, "y ~ x + I(z0**3)")


_EVERY = [trial, weak_confounders, curved, skewed_confounder, varying, counts, typo, many_gaps]
KINDS = {kind.__name__.replace("_", "-"): kind for kind in [*_EVERY, rare_level, no_overlap]}
