"""Scenarios whose rows are a time series or come in groups, or whose table lacks some causes."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from blanketbench.core.centring import standardise
from blanketbench.core.table import Column, Scale
from blanketbench.scenarios.variables import NOISES, signed_weights

PERSISTENCE, SERIES_WEIGHT = (0.5, 0.9), 0.5
STABLE, BURN_IN = 0.97, 200
LEVELS = 0.7, 1.5  # the spread of groups' own levels, in deviations within a group


def draw_series(
    dag: np.ndarray, lags: int, noise: str, rows: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each edge gets a lag, and each series follows its own last value.

    Returns `values[row, column]`, and the truth as `[lag, parent, child]`.
    """
    size, weights = len(dag), np.zeros((lags + 1, *dag.shape))
    for parent, child in np.argwhere(dag):
        lag = rng.integers(lags + 1)
        ends = (child, parent) if lag and rng.random() < 0.5 else (parent, child)
        weights[lag, *ends] = SERIES_WEIGHT * signed_weights(1, rng)[0]
    np.fill_diagonal(weights[1], rng.uniform(*PERSISTENCE, size))
    at_once = np.linalg.inv(np.eye(size) - weights[0])
    while _growth(weights[1:] @ at_once) > STABLE:
        weights[1:] *= 0.95
    values = NOISES[noise](rng, (BURN_IN + rows) * size).reshape(-1, size)
    for step in range(lags, len(values)):
        past = sum(values[step - lag] @ weights[lag] for lag in range(1, lags + 1))
        values[step] = (values[step] + past) @ at_once
    return values[BURN_IN:], weights != 0


def _growth(weights: np.ndarray) -> float:
    lags, size, _ = weights.shape
    companion = np.eye(lags * size, k=size)
    companion[:, :size] = np.vstack(list(weights))
    return float(np.abs(np.linalg.eigvals(companion)).max())


def with_levels(
    columns: list[Column], groups: np.ndarray, rng: np.random.Generator
) -> list[Column]:
    """Each group has its own level of each real column."""

    def shift(column: Column) -> Column:
        levels = rng.uniform(*LEVELS) * rng.standard_normal(groups.max() + 1)
        return replace(column, values=standardise(column.values) + levels[groups])

    return [shift(column) if column.scale == Scale.REAL else column for column in columns]


def with_hidden_causes(dag: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The first `count` nodes are new. Each causes two others, with no edge if possible."""
    pairs = rng.permutation(np.transpose(np.triu_indices(len(dag), 1)))
    apart_first = pairs[np.argsort(dag[tuple(pairs.T)], kind="stable")]
    whole = np.pad(dag, (count, 0))
    for cause, pair in zip(range(count), apart_first, strict=False):
        whole[cause, count + pair] = True
    return whole


def ancestral_graph(whole: np.ndarray, hidden: int) -> np.ndarray:
    """Among the other nodes: the pairs that no set separates, directed where one is an ancestor."""
    import networkx

    dag, matrix = networkx.DiGraph(whole), np.zeros_like(whole)
    above = [networkx.ancestors(dag, node) for node in dag]
    for a, b in combinations(range(hidden, len(whole)), 2):
        given = {node for node in (above[a] | above[b]) - {a, b} if node >= hidden}
        if not networkx.is_d_separator(dag, a, b, given):
            matrix[a, b], matrix[b, a] = b not in above[a], a not in above[b]
    return matrix[hidden:, hidden:]
