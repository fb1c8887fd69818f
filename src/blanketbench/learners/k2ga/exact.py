"""The K2 score in floating point, for reporting; the search itself works in fixed point."""

import math

import numpy as np


def k2_score(codes: np.ndarray, graph: np.ndarray) -> float:
    terms = []
    for child, column in enumerate(codes):
        states = int(column.max()) + 1
        parents = codes[graph[:, child]]
        groups, cells = _sizes(parents), _sizes(np.vstack([parents, column]))
        terms += [math.lgamma(states) - math.lgamma(size + states) for size in groups]
        terms += [math.lgamma(size + 1) for size in cells]
    return math.fsum(terms)


def _sizes(columns: np.ndarray) -> list[int]:
    labels = np.zeros(columns.shape[1], np.int64)
    for column in columns:
        labels = np.unique(labels * (int(column.max()) + 1) + column, return_inverse=True)[1]
    return np.bincount(labels).tolist()
