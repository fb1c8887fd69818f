"""How relevant each column is to each other, which ranks the pairs where the posterior is silent.

This is the interaction network of Kronberger et al. (2018), from their two quickest kinds of model.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn import config_context
from sklearn.covariance import ledoit_wolf
from sklearn.tree import ExtraTreeRegressor

from blanketbench.core.case import Case
from blanketbench.core.centring import standardise
from blanketbench.models.family import FamilyModel

TREES, ROWS, LEAF = 25, 500, 3  # more of the first two ranked no better
MOST_INPUTS = 100  # of a forest: the columns that correlate most with its target


def relevances(case: Case, model: FamilyModel, rng: np.random.Generator) -> np.ndarray:
    """`[a, b]`, symmetric: the pair's mean percentile by straight lines and by a forest."""
    pairs = np.triu_indices(len(case.table.columns), 1)
    ranks = [pd.Series(found[pairs]).rank() for found in (_by_lines(model), _by_forests(case, rng))]
    relevance = np.zeros((len(case.table.columns),) * 2)
    relevance[pairs] = np.mean(ranks, axis=0) / len(pairs[0])
    return relevance + relevance.T


def _by_lines(model: FamilyModel) -> np.ndarray:
    """Squared partial correlations, with Ledoit and Wolf's shrinkage, summed over terms."""
    columns = np.arange(len(model.codings))
    terms = np.vstack([model.straight_terms(column) for column in columns.tolist()]).T
    precision = np.linalg.inv(
        ledoit_wolf(standardise(terms.astype(float)))[0] + 1e-6 * np.eye(terms.shape[1])
    )
    squares = precision**2 / np.outer(precision.diagonal(), precision.diagonal())
    is_of = np.repeat(columns, model.widths) == columns[:, None]
    slopes = np.outer(model.widths, model.widths).clip(1)
    return (is_of @ squares @ is_of.T / np.sqrt(slopes)).round(9)


def _by_forests(case: Case, rng: np.random.Generator) -> np.ndarray:
    """The importances of extremely randomised trees, summed over both directions."""
    numbers = case.learners_table.numbers()[:, :ROWS].T
    scores = standardise(ndtri(pd.DataFrame(numbers).rank().to_numpy() / (len(numbers) + 1)))
    closeness, present = np.abs(scores.T @ scores), len(case.table.present.columns)
    np.fill_diagonal(closeness, -1)
    importance = np.zeros(closeness.shape)
    seeds = np.random.RandomState(rng.integers(2**32))
    tree = ExtraTreeRegressor(min_samples_leaf=LEAF, max_features="sqrt", random_state=seeds)
    with config_context(skip_parameter_validation=True):
        for target in range(present):
            inputs = np.argsort(-closeness[target], kind="stable")[:-1][:MOST_INPUTS]
            values = np.asfortranarray(scores[:, inputs], np.float32)
            for _ in range(TREES):
                tree.fit(values, scores[:, target], check_input=False)
                importance[inputs, target] += tree.feature_importances_
    importance[present:] *= 2  # an earlier value is no target
    return (importance + importance.T).round(9)
