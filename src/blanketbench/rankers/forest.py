"""scikit-learn's random forest, tree for tree, without what it spends around each small tree."""

from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn import config_context
from sklearn.ensemble import RandomForestRegressor
from sklearn.utils import check_array

from blanketbench.core.compiled import entry_point, inlined
from blanketbench.core.errors import require_whole
from blanketbench.core.reference import borrowed

LEAF = -1  # in place of a child


class Tree(NamedTuple):
    """Arrays over the nodes. Node 0 is the root."""

    left: np.ndarray
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    value: np.ndarray


class Forest:
    """It takes the options of `RandomForestRegressor`, and inputs without gaps."""

    def __init__(self, n_estimators: int = 100, random_state: int = 0, **options: Any) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state
        self.options = options

    def fit(self, inputs: np.ndarray, target: np.ndarray) -> Self:
        require_whole("n_estimators", self.n_estimators, 1)
        inputs, weights = check_array(inputs, dtype=np.float32, order="F"), None
        # The library grows the first tree, and so checks the options. Nothing reads its own score.
        options = self.options | {"oob_score": False, "random_state": self.random_state}
        library = RandomForestRegressor(1, **options).fit(inputs, target)
        grower, drawn = copy(library.estimators_[0]), len(library.estimators_samples_[0])
        rng = grower.random_state = np.random.RandomState(self.random_state)
        seeds = rng.randint(np.iinfo(np.int32).max, size=self.n_estimators)
        self.trees_ = [_nodes_of(grower.tree_)]
        with config_context(skip_parameter_validation=True, assume_finite=True):
            for seed in seeds[1:]:
                if library.bootstrap:
                    rng.seed(seed)  # far quicker than making a generator
                    weights = np.bincount(rng.randint(0, len(target), drawn), minlength=len(target))
                rng.seed(seed)
                grower.fit(inputs, target, weights, check_input=False)
                self.trees_.append(_nodes_of(grower.tree_))
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return self._predictions(inputs, inputs)[0]

    def predict_each_replaced(self, inputs: np.ndarray, replacement: np.ndarray) -> np.ndarray:
        """`[input, row]`: the prediction when that input alone is replaced."""
        plain, changes = self._predictions(inputs, replacement)
        return plain + changes

    def _predictions(
        self, inputs: np.ndarray, replacement: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        values, others = (np.array(part, np.float32, order="C") for part in (inputs, replacement))
        sums, changes = np.zeros(len(values)), np.zeros(values.shape)
        for tree in self.trees_:
            _add_tree(tree, values, others, sums, changes, np.full(values.shape[1], -1))
        return sums / len(self.trees_), changes.T / len(self.trees_)


def _nodes_of(tree: Any) -> Tree:
    return Tree(
        left=tree.children_left.copy(),
        right=tree.children_right.copy(),
        feature=tree.feature.copy(),
        threshold=tree.threshold.copy(),
        value=tree.value.flatten(),
    )


@entry_point
def _add_tree(
    tree: Tree,
    values: np.ndarray,
    others: np.ndarray,
    sums: np.ndarray,
    changes: np.ndarray,
    last_turned: np.ndarray,
) -> None:
    """A replaced input matters to a row only from the first split where it turns the other way."""
    tree, values, others = borrowed((tree, values, others))
    for row in range(len(values)):
        own, other = values[row], others[row]
        node, plain = 0, _leaf_value(tree, np.int64(0), own, np.int64(-1), own[0])
        sums[row] += plain
        while tree.left[node] != LEAF:
            feature = tree.feature[node]
            usual, turned = _child(tree, node, own[feature]), _child(tree, node, other[feature])
            if turned != usual and last_turned[feature] != row:
                last_turned[feature] = row
                reached = _leaf_value(tree, turned, own, feature, other[feature])
                changes[row, feature] += reached - plain
            node = usual


@inlined
def _leaf_value(tree: Tree, node: int, row: np.ndarray, replaced: int, value: float) -> float:
    while tree.left[node] != LEAF:
        feature = tree.feature[node]
        node = _child(tree, node, value if feature == replaced else row[feature])
    return tree.value[node]


@inlined
def _child(tree: Tree, node: int, value: float) -> int:
    return tree.left[node] if value <= tree.threshold[node] else tree.right[node]
