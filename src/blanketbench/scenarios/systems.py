"""The layered systems of Kronberger et al. (2018), whose true graph is known."""

from typing import NamedTuple

import numpy as np

from blanketbench.scenarios.mechanisms import MECHANISMS, add_noise


class System(NamedTuple):
    values: np.ndarray  # [row, variable]
    relevance: np.ndarray  # [target, input]; each dependent variable's largest is 1
    graph: np.ndarray  # [parent, child]


def level_sizes(variables: int) -> list[int]:
    sizes: list[int] = []
    for percent in (33, 33, 20, 100):
        sizes.append(min(-(-percent * variables // 100), variables - sum(sizes)))
    return sizes


def generate_system(
    family: str, variables: int, noise: float, rows: int, rng: np.random.Generator
) -> System:
    values = np.empty((rows, variables))
    relevance = np.zeros((variables, variables))
    graph = np.zeros((variables, variables), bool)
    below = 0
    for size in level_sizes(variables):
        for target in range(below, below + size):
            if below == 0:
                signal = rng.standard_normal(rows)
            else:
                count = min(int(1.5 - 2 * np.log(1 - rng.random())), below)
                inputs = rng.choice(below, count, replace=False)
                signal, weights = MECHANISMS[family](values[:, inputs], rng)
                relevance[target, inputs] = weights / weights.max()
                graph[inputs, target] = True
            values[:, target] = add_noise(signal, noise, rng)
        below += size
    order = rng.permutation(variables)
    return System(values[:, order], relevance[np.ix_(order, order)], graph[np.ix_(order, order)])
