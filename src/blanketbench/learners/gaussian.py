"""Learners for real columns that assume straight lines and Gaussian noise.

pgmpy's PC and hill climbing take minutes at 100 variables, where a comparison needs dozens of runs.
These are the same algorithms on one correlation matrix, and the tests hold them to pgmpy's results.
"""

import warnings
from itertools import combinations, islice

import numpy as np
import pandas as pd
from scipy.special import stdtr

from blanketbench.core.centring import standardise
from blanketbench.core.graph import chained, reachable
from blanketbench.core.knowledge import Knowledge
from blanketbench.learners.interface import Edges, to_edges

RIDGE = 1e-9  # keeps exactly collinear columns solvable


def correlations(frame: pd.DataFrame) -> np.ndarray:
    values = standardise(frame.to_numpy(float))
    matrix = values.T @ values / len(values)
    np.fill_diagonal(matrix, 1 + RIDGE)
    return matrix


def pc(frame: pd.DataFrame, seed: int, alpha: float = 0.01, max_given: int = 4) -> Edges:
    """PC-stable (Colombo and Maathuis, 2014) with t-tests of partial correlation."""
    matrix, adjacent = correlations(frame), ~np.eye(frame.shape[1], dtype=bool)
    separators = {}
    for size in range(min(max_given, len(frame) - 3) + 1):
        neighbours = [np.flatnonzero(row).tolist() for row in adjacent]
        for one, other in np.argwhere(adjacent).tolist():
            options = combinations([n for n in neighbours[one] if n != other], size)
            while adjacent[one, other] and (batch := list(islice(options, 200))):
                p_values = _partial_test(matrix, [(one, other, *s) for s in batch], len(frame))
                if p_values.max() >= alpha:
                    adjacent[one, other] = adjacent[other, one] = False
                    separators[frozenset((one, other))] = batch[p_values.argmax()]
    return to_edges(_orient_colliders(adjacent, separators), list(frame.columns))


def _partial_test(matrix: np.ndarray, sets: list[tuple[int, ...]], rows: int) -> np.ndarray:
    """For each set, the p-value of its first two members' correlation given the rest."""
    index = np.array(sets)
    inverse = np.linalg.inv(matrix[index[:, :, None], index[:, None, :]])
    squared = np.minimum(inverse[:, 0, 1] ** 2 / (inverse[:, 0, 0] * inverse[:, 1, 1]), 1 - 1e-15)
    freedom = rows - index.shape[1]
    return 2 * stdtr(freedom, -np.sqrt(freedom * squared / (1 - squared)))


def _orient_colliders(adjacent: np.ndarray, separators: dict) -> np.ndarray:
    """Tests can contradict each other, so an arrow that would close a cycle is left out."""
    graph, reaches = adjacent.copy(), np.eye(len(adjacent), dtype=bool)
    for middle, row in enumerate(adjacent):
        for pair in combinations(np.flatnonzero(row).tolist(), 2):
            if not adjacent[pair] and middle not in separators[frozenset(pair)]:
                for end in (end for end in pair if not reaches[middle, end]):
                    graph[middle, end] = False
                    reaches |= np.outer(reaches[:, end], reaches[middle])
    return graph


def hill_climbing(
    frame: pd.DataFrame, seed: int, max_parents: int = 6, knowledge: Knowledge | None = None
) -> Edges:
    """Add, remove or reverse the edge that most improves the Gaussian BIC, until none does."""
    matrix, rows, nodes = correlations(frame), len(frame), frame.shape[1]
    permitted, required = (knowledge or Knowledge()).matrices(list(frame.columns))

    # A family keeps its first score, or rounding among collinear columns could lead in circles.
    scores: dict[tuple[int, int], float] = {}

    def toggling_gains(child: int) -> np.ndarray:
        parents = np.flatnonzero(dag[:, child])
        own, toggled = _toggled_bics(matrix, rows, child, parents)
        family, gains = sum(1 << parent for parent in parents.tolist()), np.full(nodes, -np.inf)
        has_room = dag[:, child] | (len(parents) < max_parents)
        for other in np.flatnonzero(permitted[:, child] & ~required[:, child] & has_room).tolist():
            gains[other] = scores.setdefault((child, family ^ 1 << other), toggled[other])
        return gains - scores.setdefault((child, family), own)

    dag = required.copy()
    gains = np.column_stack([toggling_gains(child) for child in range(nodes)])
    while True:
        reaches = reachable(dag)
        detour = chained(dag, reaches)
        toggles = np.where(reaches.T, -np.inf, gains)
        moves = np.stack([toggles, np.where(dag & ~detour, gains + gains.T, -np.inf)])
        reverse, parent, child = np.unravel_index(moves.round(7).argmax(), moves.shape)
        if moves[reverse, parent, child] < 1e-4:
            return to_edges(dag, list(frame.columns))
        dag[parent, child], dag[child, parent] = not dag[parent, child], reverse
        for node in (child, parent):
            gains[:, node] = toggling_gains(int(node))


def _toggled_bics(
    matrix: np.ndarray, rows: int, child: int, parents: np.ndarray
) -> tuple[float, np.ndarray]:
    """A family's BIC, and that with each column added or dropped, all from one regression."""
    given = matrix[parents]
    slopes, precision = np.linalg.solve(given[:, parents], given), np.linalg.inv(given[:, parents])
    variances = np.maximum(matrix.diagonal() - np.sum(given * slopes, axis=0), RIDGE)
    covariances = matrix[child] - given[:, child] @ slopes
    toggled, growth = variances[child] - covariances**2 / variances, np.full(len(matrix), 1)
    toggled[parents] = variances[child] + slopes[:, child] ** 2 / precision.diagonal()
    growth[parents] = -1

    def bic(variance: np.ndarray, size: np.ndarray | int) -> np.ndarray:
        return -(rows * np.log(np.maximum(variance, RIDGE)) + size * np.log(rows)) / 2

    return float(bic(variances[child], len(parents))), bic(toggled, len(parents) + growth)


def graphical_lasso(frame: pd.DataFrame, seed: int) -> Edges:
    """scikit-learn's, with the penalty that the extended BIC prefers. All edges are undirected.

    Cross-validation would choose a penalty for prediction, which keeps far too many edges.
    """
    from sklearn.covariance import graphical_lasso as solve

    matrix, rows, nodes = correlations(frame), len(frame), frame.shape[1]
    fits = [(0.0, np.zeros((nodes, nodes), bool))]
    for penalty in np.geomspace(0.6, 0.04, 8):
        try:
            with warnings.catch_warnings(action="ignore"):
                precision = solve(matrix, penalty, max_iter=30)[1]
        except FloatingPointError:  # too ill-conditioned, as any smaller penalty will be
            break
        linked = (precision != 0) & ~np.eye(nodes, dtype=bool)
        misfit = np.sum(matrix * precision) - np.linalg.slogdet(precision)[1] - nodes
        fits.append((rows * misfit + linked.sum() / 2 * np.log(rows * nodes**2), linked))
    return to_edges(min(fits, key=lambda fit: fit[0])[1], list(frame.columns))
