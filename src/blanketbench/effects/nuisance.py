"""The models of outcome and exposure: a cross-fitted blend of three regressions.

Ridge suits many weak effects, the lasso a few curved ones, and boosted trees whatever the lasso
leaves. The blend that best predicts held-out rows is kept (van der Laan et al., 2007), so a small
table falls back on a straight line.
"""

import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import lightgbm
import numpy as np
from scipy.optimize import nnls
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lasso_path

from blanketbench.effects.terms import Terms
from blanketbench.models.regression import Link, fit_glm, information, with_intercept

FOLDS = 5
# Another split into folds steadies the result, and small tables need that most.
MOST_SPLITS, SPLIT_ROWS = 3, 6000
RIDGE_PENALTIES = np.geomspace(1e-5, 100, 15)  # for each row
LASSO_PENALTIES = np.geomspace(1, 0.003, 12)  # in deviations of the target
UNPENALISED = 1000.0  # an intercept that is scaled up by this is as good as free
LOGISTIC_RIDGE = 1.0
MOST_CURVES = 500  # in a wide table, those most related to the target
TREES = {
    "num_leaves": 6,
    "learning_rate": 0.25,
    "min_data_in_leaf": 10,
    "lambda_l2": 10,
    "max_bin": 63,
    "feature_pre_filter": False,
    "num_threads": 1,
    "force_row_wise": True,
    "deterministic": True,
    "verbose": -1,
}
MOST_TREES, TREES_A_STEP, PATIENCE, LEAST_GAIN = 200, 5, 2, 1e-3
Predictor = Callable[[Terms], np.ndarray]


class Fold(NamedTuple):
    train: np.ndarray
    test: np.ndarray


def make_splits(
    strata: np.ndarray, clusters: np.ndarray | None, imputations: int, rng: np.random.Generator
) -> Iterator[list[Fold]]:
    """Each fold has its share of every stratum, or else whole clusters."""
    for _ in range(np.clip(SPLIT_ROWS // (len(strata) * imputations), 1, MOST_SPLITS)):
        if clusters is None:
            dealt = np.argsort(np.lexsort([rng.random(len(strata)), strata]))
        else:
            dealt = rng.permutation(clusters.max() + 1)[clusters]
        tests = (dealt % FOLDS == fold for fold in range(FOLDS))
        yield [Fold(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests if test.any()]


class CrossFit:
    """Predicts each row by models that were fitted to the other folds. Their penalties, their trees
    and their blend are chosen by those folds' errors too. The first `free` terms are not shrunk."""

    def __init__(
        self,
        terms: Terms,
        target: np.ndarray,
        weights: np.ndarray,
        splits: list[list[Fold]],
        free: int = 0,
    ) -> None:
        self.target, self.is_binary = target, bool(np.isin(target, [0, 1]).all())
        self.weights = weights
        self.free, self.width = free, terms.straight.shape[1]
        relevance = np.abs((target - target.mean()) @ terms.curves)
        self.curves = np.sort(np.argsort(-relevance, kind="stable")[:MOST_CURVES])
        self.splits, self.fits = splits, []
        if self.width and np.ptp(target):
            inputs = self._inputs(terms)
            self.fits = [self._fit(inputs, folds) for folds in splits]
        self.shares = []  # for each split, [row, regression]
        for folds, found in zip(splits, self._candidates(terms), strict=False):
            errors = (found - target[:, None]) * np.sqrt(weights)[:, None]
            self.shares.append(np.empty_like(found))
            for train, test in folds:
                self.shares[-1][test] = _blend(errors[train])

    def predict(self, terms: Terms) -> np.ndarray:
        """`terms` are those of the same rows, perhaps with another exposure."""
        if not self.fits:
            return np.full(len(self.target), np.average(self.target, weights=self.weights))
        return np.sum(np.multiply(self._candidates(terms), self.shares), axis=2).mean(axis=0)

    def _inputs(self, terms: Terms) -> np.ndarray:
        return np.hstack([terms.straight, terms.curves[:, self.curves]])

    def _fit(self, inputs: np.ndarray, folds: list[Fold]) -> list["_FoldModel"]:
        width, target = self.width, self.target
        rows = _Rows(inputs, target, self.weights)
        moments = _training_moments(rows, folds)
        ridges = _best_on_path([m.path(_ridge, self.free, width) for m in moments], rows, folds)
        lassos = _best_on_path(
            [m.path(_lasso, self.free, inputs.shape[1]) for m in moments], rows, folds
        )
        if self.is_binary:  # those choose the terms, but only a logistic curve fits small chances
            for place, fold in enumerate(folds):
                along_ridge = ridges[place].slopes[:, None] / target.var()
                chosen = np.eye(inputs.shape[1])[:, lassos[place].slopes != 0]
                ridges[place] = _logistic(rows.take(fold.train), along_ridge)
                lassos[place] = _logistic(rows.take(fold.train), chosen)
        starts = [lasso(inputs) for lasso in lassos]
        trees, counts = _boost(
            rows._replace(inputs=inputs[:, :width]), folds, starts, self.is_binary
        )
        return [_FoldModel(*parts) for parts in zip(ridges, lassos, trees, counts, strict=True)]

    def _candidates(self, terms: Terms) -> np.ndarray:
        """`[split, row, regression]`"""
        inputs, found = self._inputs(terms), np.zeros((len(self.fits), len(self.target), 3))
        for by_row, folds, models in zip(found, self.splits, self.fits, strict=False):
            for fold, model in zip(folds, models, strict=True):
                by_row[fold.test] = model.predict(inputs[fold.test], self.is_binary)
        return found.clip(self.target.min(), self.target.max())


class _Rows(NamedTuple):
    inputs: np.ndarray
    target: np.ndarray
    weights: np.ndarray

    def take(self, rows: np.ndarray) -> "_Rows":
        return _Rows(*(part[rows] for part in self))


class _Line(NamedTuple):
    """With a column of slopes and an intercept for each penalty, it is a whole path."""

    slopes: np.ndarray
    intercept: np.ndarray

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return inputs[:, : len(self.slopes)] @ self.slopes + self.intercept


class _FoldModel(NamedTuple):
    ridge: _Line
    lasso: _Line
    trees: lightgbm.Booster
    tree_count: int

    def predict(self, inputs: np.ndarray, is_binary: bool) -> np.ndarray:
        sparse = boosted = self.lasso(inputs)
        if self.tree_count:
            straight = inputs[:, : len(self.ridge.slopes)]
            boosted = sparse + self.trees.predict(
                straight, num_iteration=self.tree_count, raw_score=True, num_threads=1
            )
        lines = np.column_stack([self.ridge(inputs), sparse, boosted])
        return expit(lines) if is_binary else lines


class _Moments(NamedTuple):
    """Of a fold's training rows. The target comes last."""

    means: np.ndarray
    covariance: np.ndarray

    def path(self, solve: Callable[[np.ndarray], np.ndarray], free: int, width: int) -> _Line:
        """On the first `width` terms. The `free` ones are partialled out, and fitted last."""
        shrunk = np.r_[free:width, -1]
        across = self.covariance[:free, shrunk]
        on_free = np.linalg.pinv(self.covariance[:free, :free], 1e-10) @ across
        slopes = solve(self.covariance[np.ix_(shrunk, shrunk)] - across.T @ on_free)
        slopes = np.vstack([on_free[:, -1:] - on_free[:, :-1] @ slopes, slopes])
        return _Line(slopes, self.means[-1] - self.means[:width] @ slopes)


def _training_moments(rows: _Rows, folds: list[Fold]) -> list[_Moments]:
    held_out = [rows.take(fold.test) for fold in folds]
    products = np.array(
        [information(with_intercept(*part[:2]), part.weights, 0) for part in held_out]
    )
    moments = []
    for place in range(len(folds)):
        sums = np.delete(products, place, axis=0).sum(axis=0)
        means, squares = sums[0, 1:] / sums[0, 0], sums[1:, 1:] / sums[0, 0]
        moments.append(_Moments(means, squares - np.outer(means, means)))
    return moments


def _ridge(covariance: np.ndarray) -> np.ndarray:
    """`[term, penalty]`"""
    sizes, axes = np.linalg.eigh(covariance[:-1, :-1])
    along_axes = axes.T @ covariance[:-1, -1:]
    return axes @ (along_axes / (sizes.clip(0)[:, None] + RIDGE_PENALTIES))


def _lasso(covariance: np.ndarray) -> np.ndarray:
    gram, deviation = covariance[:-1, :-1].copy(), np.sqrt(max(covariance[-1, -1], 1e-300))
    if not len(gram):
        return np.empty((0, 1))
    # Given a Gram matrix, it reads only the shape of the rows, and the target's sum of squares.
    # A path that stops early is judged on held-out rows like any other.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        slopes = lasso_path(
            np.zeros((1, len(gram))),
            np.ones(1),
            alphas=LASSO_PENALTIES,
            precompute=gram,
            Xy=covariance[:-1, -1] / deviation,
            check_input=False,
            tol=1e-3,
            max_iter=200,
        )[1]
    return slopes * deviation


def _best_on_path(paths: list[_Line], rows: _Rows, folds: list[Fold]) -> list[_Line]:
    errors = []
    for path, fold in zip(paths, folds, strict=True):
        inputs, target, weights = rows.take(fold.test)
        predicted = path(inputs).clip(rows.target.min(), rows.target.max())
        errors.append(weights @ (predicted - target[:, None]) ** 2)
    chosen = zip(paths, _of_others(np.array(errors)).argmin(axis=1), strict=True)
    return [_Line(path.slopes[:, best], path.intercept[best]) for path, best in chosen]


def _of_others(losses: np.ndarray) -> np.ndarray:
    """For each fold, the sum of the other folds' `losses[fold, ...]`."""
    return losses.sum(axis=0) - losses


def _logistic(rows: _Rows, directions: np.ndarray) -> _Line:
    """A logistic regression on `directions[term, direction]`."""
    chosen = rows.inputs[:, : len(directions)] @ directions
    design = np.column_stack([np.full(len(chosen), UNPENALISED), chosen])
    fitted = fit_glm(design, rows.target, Link.LOGIT, rows.weights, LOGISTIC_RIDGE)
    return _Line(directions @ fitted[1:], fitted[0] * UNPENALISED)


def _boost(
    rows: _Rows, folds: list[Fold], starts: list[np.ndarray], is_binary: bool
) -> tuple[list[lightgbm.Booster], list[int]]:
    """Each fold's trees, and how many of them to use."""
    settings = TREES | {"objective": "binary" if is_binary else "l2"}
    weights = rows.weights if np.ptp(rows.weights) else None
    binned = lightgbm.Dataset(rows.inputs, rows.target, weight=weights, params=settings).construct()
    boosters = []
    for fold, start in zip(folds, starts, strict=True):
        train, test = (
            binned.subset(part.tolist()).construct().set_init_score(start[part]) for part in fold
        )
        boosters.append(lightgbm.Booster(settings, train).add_valid(test, "test"))

    def losses() -> np.ndarray:
        return _of_others(np.array([booster.eval_valid()[0][2] for booster in boosters]))

    least, best = losses(), np.zeros(len(folds), int)
    for count in range(TREES_A_STEP, MOST_TREES + 1, TREES_A_STEP):
        for booster in boosters * TREES_A_STEP:
            booster.update()
        is_better = (now := losses()) < least * (1 - LEAST_GAIN)
        least[is_better], best[is_better] = now[is_better], count
        if count - best.max() >= PATIENCE * TREES_A_STEP:
            break
    return boosters, best.tolist()


def _blend(errors: np.ndarray) -> np.ndarray:
    """Shares that are not negative and add up to 1, by least squares."""
    errors = np.linalg.qr(errors, mode="r") / (np.linalg.norm(errors) + 1e-300)
    weights = nnls(np.vstack([errors, np.ones(errors.shape[1])]), np.r_[np.zeros(len(errors)), 1])[
        0
    ]
    return weights / weights.sum()
