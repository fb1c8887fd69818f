"""Probes for comparing learners: a quarter are noise, and the rest spread evenly in strength."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blanketbench.core.centring import standardise
from blanketbench.core.seeds import derive_rng
from blanketbench.scenarios.mechanisms import add_noise, gaussian_process, linear
from blanketbench.scenarios.probes import Probes, make_probes

PARENTS, CHILDREN = 2, 2
CONTINUOUS_ROWS = 1000  # a Gaussian process draw is cubic in the rows


class RankingProbe(NamedTuple):
    inputs: np.ndarray  # [row, candidate]
    target: np.ndarray
    relevance: np.ndarray


def even_strengths(count: int) -> np.ndarray:
    positives = count - max(1, count // 4)
    return np.r_[np.zeros(count - positives), (np.arange(positives) + 0.5) / positives]


def discrete_probes(codes: np.ndarray, count: int, seed: int) -> Probes:
    strength = even_strengths(count)
    return make_probes(codes, strength, strength, PARENTS, seed)


def continuous_probes(values: np.ndarray, count: int, seed: int) -> Probes:
    """Strength is the share of the probe's variance that its parents explain."""
    strength, inputs = even_strengths(count), values[:, :CONTINUOUS_ROWS].T
    parents, positions, columns = [], [], []
    for index, share in enumerate(strength):
        rng = derive_rng(seed, "continuous probe", index)
        column, relevance = plant_function(inputs, index, PARENTS, 1 - share, rng, weighed=False)
        parents.append(np.flatnonzero(relevance >= 0))
        positions.append(rng.integers(len(values) + 1))
        columns.append(column)
    return Probes(strength, strength, np.array(parents), np.array(positions), np.array(columns))


def ranking_probes(table: np.ndarray, count: int, seed: int) -> Iterator[RankingProbe]:
    """Functions of two to four columns at 5% or 20% noise.

    The last candidates are planted children of the target. Like a real variable's, they predict it
    without causing it; without them, every good ranker scores nearly 1.
    """
    for index in range(count):
        parents, noise = min(2 + index % 3, table.shape[1] - 1), (0.05, 0.2)[index // 2 % 2]
        rng = derive_rng(seed, "ranking probe", index)
        column, relevance = plant_function(table, index, parents, noise, rng)
        children = []
        for spouse in rng.choice(np.flatnonzero(np.ptp(table, axis=0)), CHILDREN):
            family = np.c_[column, table[:, spouse]]
            children.append(plant_function(family, index, 2, noise, rng, weighed=False)[0])
        candidates = np.c_[table, standardise(np.transpose(children))]
        yield RankingProbe(candidates, column, np.r_[np.maximum(relevance, 0), np.zeros(CHILDREN)])


def plant_function(
    table: np.ndarray,
    index: int,
    parents: int,
    noise: float,
    rng: np.random.Generator,
    weighed: bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    """A function of some columns of `table[row, column]`, linear and GP by turns.

    Also each column's relevance, which is -1 for those that are not inputs.
    """
    varying = np.flatnonzero(np.ptp(table, axis=0))
    chosen = rng.choice(varying, min(parents, len(varying)), replace=False)
    inputs = standardise(table[:, chosen])
    signal, weights = gaussian_process(inputs, rng, weighed) if index % 2 else linear(inputs, rng)
    relevance = np.full(table.shape[1], -1.0)
    relevance[chosen] = weights / weights.max()
    column = rng.standard_normal(len(table)) if noise == 1 else add_noise(signal, noise, rng)
    return column, relevance
