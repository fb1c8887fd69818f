"""How far a simple statistic gives away the causal order (Reisach et al., 2021 and 2023)."""

import numpy as np

from blanketbench.core.centring import standardise
from blanketbench.core.graph import arrows
from blanketbench.models.regression import residuals


def sortability(statistic: np.ndarray, graph: np.ndarray) -> float:
    """The share of directed paths along which `statistic` rises, a tie counting half.

    Each pair of variables counts once for each length of path that joins it.
    """
    rises = (np.sign(np.round(statistic - statistic[:, None], 9)) + 1) / 2
    counted, reached = np.zeros(graph.shape), graph
    while reached.any():
        counted += reached
        reached = reached @ graph
    return float((rises * counted).sum() / counted.sum())


def explained_variance(values: np.ndarray) -> np.ndarray:
    """Each variable's R² on all the others."""
    centred = values - values.mean(axis=0)
    shares = []
    for index, target in enumerate(centred.T):
        others = np.delete(centred, index, axis=1)
        residual = residuals(others, target)
        shares.append(1 - residual @ residual / (target @ target))
    return np.array(shares)


def giveaways(values: np.ndarray, graph: np.ndarray) -> dict[str, float]:
    """For `values[row, column]`. Near 0.5, a statistic says nothing of the causal order."""
    correlations = np.atleast_2d(np.cov(standardise(values).T, bias=True))
    precisions = np.linalg.inv(correlations + 1e-9 * np.eye(len(graph))).diagonal()
    statistics = {
        "position": np.arange(len(graph)),
        "variance": values.var(axis=0),
        "r2": 1 - 1 / precisions,
    }
    directed = arrows(graph)
    return {
        f"{name}_sortability": sortability(statistic, directed) if directed.any() else np.nan
        for name, statistic in statistics.items()
    }
