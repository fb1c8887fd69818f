"""Samples of a linear Gaussian network in pgmpy's JSON format."""

from graphlib import TopologicalSorter
from typing import Any

import numpy as np


def sample_gaussian(
    network: dict[str, Any], rows: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """`values[row, variable]` and `graph[parent, child]`, with the columns shuffled."""
    place = dict(zip(network["nodes"], rng.permutation(len(network["nodes"])), strict=True))
    values, graph = np.empty((rows, len(place))), np.zeros((len(place), len(place)), bool)
    parents = {name: network["cpds"][name]["parents"] for name in place}
    for name in TopologicalSorter(parents).static_order():
        cpd, inputs = network["cpds"][name], [place[parent] for parent in parents[name]]
        intercept, *weights = (cpd["coefficients"][n][0] for n in ["(Intercept)", *parents[name]])
        noise = rng.normal(intercept, np.sqrt(cpd["variance"][0]), rows)
        values[:, place[name]] = values[:, inputs] @ np.array(weights) + noise
        graph[inputs, place[name]] = True
    return values, graph
