"""Fit the weights of the signs of misfit, and count the warnings that clean tables get.

python benchmarks/misfit_weights.py [PART]

The parts are in `PARTS`. No real table is used, and the two parts share no seed.
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from tables import draw

from blanketbench.analysis.prepare import prepare_case
from blanketbench.posterior.diagnostics import fit_warnings
from blanketbench.posterior.fit import fit_posterior
from blanketbench.posterior.posterior import Signs
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table

CLEAN = [
    *({"mechanism": kind} for kind in ("linear", "mixed", "ratings", "gp", "piecewise")),
    {"mechanism": "mixed", "gaps": 0.1},
    {"mechanism": "discrete", "variables": 8},
    {"skew": 1},
    {"noise": "exponential"},
    {"graph": "scale-free"},
    {"degree": 5},
]
SIZES = [(100, 20), (300, 20), (1000, 20), (300, 8), (1000, 6), (3000, 10)]  # rows and columns
BROKEN_TABLES, CHECKED_TABLES, RIDGE = 100, 200, 0.15


def fitted(rows: int, seed: int, scenario: dict):
    read = read_table(draw(rows, seed, **scenario)[0], Reading())
    case, description, _ = prepare_case(read, {"rows": rows}, 0)
    posterior = fit_posterior(case, [], np.random.default_rng(0))
    return posterior, [*description.warnings, *fit_warnings(posterior)]


def clean_table(number: int, first_seed: int):
    rows, columns = SIZES[number // len(CLEAN) % len(SIZES)]
    return fitted(rows, first_seed + number, {"variables": columns} | CLEAN[number % len(CLEAN)])


def broken_table(seed: int):
    rng = np.random.default_rng(seed)
    faults = {
        "factors": int(rng.integers(1, 4)),
        "weak": rng.uniform(0.04, 0.15),
        "uneven": rng.uniform(0.1, 0.4),
        "reliability": rng.uniform(0.6, 0.9),
        "selection": 1.5,
        "floor": rng.uniform(0.1, 0.5),
    }
    scenario = {name: faults[name] for name in rng.choice(list(faults), rng.integers(2, 6), False)}
    scenario |= {"mechanism": rng.choice(["linear", "mixed"]), "variables": rng.integers(7, 17)}
    return fitted(rng.choice([400, 1000, 2500]), seed, scenario)


def weights() -> pd.Series:
    """A logistic regression whose weights cannot be negative."""
    clean = [clean_table(number, 7000) for number in range(len(CLEAN) * len(SIZES))]
    broken = [broken_table(8000 + number) for number in range(BROKEN_TABLES)]
    signs = np.array([posterior.doubt.signs for posterior, _ in clean + broken])
    is_broken, spreads = np.arange(len(signs)) >= len(clean), signs.std(axis=0)

    def loss(slopes: np.ndarray) -> float:
        line = slopes[0] + signs / spreads @ slopes[1:]
        return np.sum(np.logaddexp(0, line) - is_broken * line) + RIDGE * slopes[1:] @ slopes[1:]

    bounds = [(None, None)] + [(0, None)] * len(spreads)
    best = minimize(loss, np.zeros(len(bounds)), bounds=bounds).x
    return pd.Series(best / [1, *spreads], ["intercept", *Signs._fields]).round(1)


def false_alarms() -> pd.Series:
    kinds = [{w.kind for w in clean_table(number, 40_000)[1]} for number in range(CHECKED_TABLES)]
    counts = Counter(kind for of_table in kinds for kind in of_table)
    return pd.Series({"tables": len(kinds), "any warning": sum(map(bool, kinds)), **counts})


PARTS = {part.__name__: part for part in (weights, false_alarms)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(f"{part}:", PARTS[part]().to_string(), sep="\n", flush=True)
