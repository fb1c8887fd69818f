"""Holness's synthetic variables: columns with known parents, planted in a real table."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.errors import InputError
from blanketbench.core.seeds import derive_rng

ALPHAS = tuple(step / 10 for step in range(11))


class Probes(NamedTuple):
    """The first axis of each array is the probe."""

    alpha: np.ndarray
    strength: np.ndarray  # 0 for a negative
    parents: np.ndarray  # [probe, k], columns of the table without the probe
    position: np.ndarray  # where the probe's column is inserted
    values: np.ndarray  # [probe, row]


class Twins(NamedTuple):
    """Tables like the user's, drawn anew from graphs that are known."""

    twin_dags: np.ndarray = np.empty(0)  # [twin, parent, child]
    twin_donors: np.ndarray = np.empty(0)  # [twin, column, row], for `Table.recombined`


def paper_design(queries: int) -> tuple[np.ndarray, np.ndarray]:
    """Each probe's α and strength: half at 1, α/2 at α, and the rest at 0."""
    strengths = []
    for alpha in ALPHAS:
        strong = queries // 2
        weak = round(alpha * (queries - strong))
        strengths += [1.0] * strong + [alpha] * weak + [0.0] * (queries - strong - weak)
    return np.repeat(ALPHAS, queries), np.array(strengths)


def make_probes(
    codes: np.ndarray, alpha: np.ndarray, strength: np.ndarray, parents: int, seed: int
) -> Probes:
    variables, rows = codes.shape
    if parents > variables:
        raise InputError(f"a probe cannot have {parents} parents in a table of {variables} columns")
    states = codes.max(axis=1) + 1
    chosen, positions, values = [], [], []
    for index, chance in enumerate(strength):
        rng = derive_rng(seed, "probe", parents, index)
        family = rng.choice(variables, parents, replace=False)
        offsets = np.cumsum(states[family]) - states[family]  # the domains are disjoint
        source = rng.choice(parents, rows, p=rng.dirichlet(np.ones(parents)))
        copied = codes[family[source], np.arange(rows)] + offsets[source]
        noise = rng.integers(states[family].sum(), size=rows)
        values.append(np.where(rng.random(rows) < chance, copied, noise).astype(np.int32))
        chosen.append(family)
        positions.append(rng.integers(variables + 1))
    return Probes(alpha, strength, np.array(chosen), np.array(positions), np.array(values))


def make_folds(rows: int, folds: int, seed: int) -> np.ndarray:
    """`trains[fold, row]`. A single fold trains on every row."""
    if folds > rows:
        raise InputError(f"{folds} folds need at least {folds} rows, and the table has {rows}")
    held_out_by = derive_rng(seed, "folds").permutation(rows) % folds
    return (held_out_by != np.arange(folds)[:, None]) | (folds == 1)
