import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor

from blanketbench.rankers.forest import Forest
from blanketbench.rankers.impact import Ranker

OPTIONS = [
    {"n_estimators": 12, "max_samples": 0.3, "max_features": 0.5},
    {"n_estimators": 5, "bootstrap": False, "max_features": "sqrt", "min_samples_leaf": 3},
    {"n_estimators": 1, "max_samples": 40, "max_depth": 3, "n_jobs": 1},
]


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("impact", ["median", "shuffle"])
@pytest.mark.parametrize("decimals", [0, 9])
def test_the_impacts_are_those_of_scikit_learns_forest(options, impact, decimals):
    values = np.random.default_rng(decimals).normal(size=(120, 7)).round(decimals)
    values[:, 0] += values[:, 1] * values[:, 2]
    ours, theirs = (
        Ranker(regressor, options, impact=impact).rank_all(values, [0, 3], seed=4)
        for regressor in (f"{Forest.__module__}.Forest", "sklearn.ensemble.RandomForestRegressor")
    )
    assert theirs.max() > 0.02
    assert ours == pytest.approx(theirs, abs=1e-11)


def test_new_rows_are_predicted_as_scikit_learn_does():
    inputs, fresh = np.random.default_rng(0).normal(size=(2, 80, 4))
    ours, theirs = (
        forest(n_estimators=9, random_state=2).fit(inputs, inputs[:, 0] ** 2).predict(fresh)
        for forest in (Forest, RandomForestRegressor)
    )
    assert ours.tolist() == theirs.tolist()


@pytest.mark.parametrize(
    "options", [{"n_estimators": 0}, {"n_estimators": "9"}, {"max_features": 7.5}]
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Forest(**options).fit(np.eye(3), np.arange(3.0))


def test_gaps_are_refused():
    with pytest.raises(ValueError, match="NaN"):
        Forest().fit(np.array([[0], [1], [np.nan]]), np.arange(3.0))
