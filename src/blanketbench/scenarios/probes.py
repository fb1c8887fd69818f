"""Holness's synthetic variables: columns with known parents, planted in a real table."""

from typing import NamedTuple

import numpy as np

from blanketbench.core.centring import standardise
from blanketbench.core.errors import InputError
from blanketbench.core.seeds import derive_rng

ALPHAS = tuple(step / 10 for step in range(11))
# Of a continuous probe's variance, at strength 1. With no noise, covariances would be singular.
EXPLAINED = 0.95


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
    """Each probe's α and strength: half at 1, α/2 at α, and the rest at 0.

    A round has one probe for each α, and every second round is at 1. In the others, a probe is at α
    whenever that keeps its share nearest to α. So more queries only add probes to the end.
    """
    rounds, tenths = np.indices((queries, len(ALPHAS))).reshape(2, -1)
    is_weak = ((rounds // 2 + 1) * tenths + 5) // 10 > (rounds // 2 * tenths + 5) // 10
    return tenths / 10, np.where(rounds % 2, 1.0, is_weak * tenths / 10)


def make_probes(
    codes: np.ndarray,
    alpha: np.ndarray,
    strength: np.ndarray,
    parents: int,
    seed: int,
    disjoint: bool = True,
) -> Probes:
    """Unless their domains are `disjoint`, the parents' first states are one state, and so on."""
    variables, rows = codes.shape
    if parents > variables:
        raise InputError(f"a probe cannot have {parents} parents in a table of {variables} columns")
    states = codes.max(axis=1) + 1
    chosen, positions, values = [], [], []
    for index, chance in enumerate(strength):
        rng = derive_rng(seed, "probe", parents, index)
        family = rng.choice(variables, parents, replace=False)
        offsets = (np.cumsum(states[family]) - states[family]) * disjoint
        source = rng.choice(parents, rows, p=rng.dirichlet(np.ones(parents)))
        copied = codes[family[source], np.arange(rows)] + offsets[source]
        noise = rng.integers((offsets + states[family]).max(), size=rows)
        values.append(np.where(rng.random(rows) < chance, copied, noise).astype(np.int32))
        chosen.append(family)
        positions.append(rng.integers(variables + 1))
    return Probes(alpha, strength, np.array(chosen), np.array(positions), np.array(values))


def as_numbers(probes: Probes, values: np.ndarray, seed: int) -> Probes:
    """Continuous probes with the same parents and places, for `values[column, row]`.

    Each is a weighted sum of its parents, plus Gaussian noise.
    """
    columns = []
    for index, (family, strength) in enumerate(zip(probes.parents, probes.strength, strict=True)):
        rng = derive_rng(seed, "probe of numbers", len(family), index)
        weights = np.sqrt(rng.dirichlet(np.ones(len(family)))) * rng.choice([-1, 1], len(family))
        signal, share = standardise(standardise(values[family].T) @ weights), EXPLAINED * strength
        columns.append(
            np.sqrt(share) * signal + np.sqrt(1 - share) * rng.standard_normal(len(signal))
        )
    return probes._replace(values=np.array(columns))


def make_folds(rows: int, folds: int, seed: int) -> np.ndarray:
    """`trains[fold, row]`. A single fold trains on every row."""
    if folds > rows:
        raise InputError(f"{folds} folds need at least {folds} rows, and the table has {rows}")
    held_out_by = derive_rng(seed, "folds").permutation(rows) % folds
    return (held_out_by != np.arange(folds)[:, None]) | (folds == 1)
