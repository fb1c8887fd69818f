"""The one ranker interface: the impacts of a regressor's inputs, or a function's own scores."""

import inspect
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from typing import Any, Protocol

import numpy as np

from blanketbench.core.errors import InputError
from blanketbench.core.loading import load_named
from blanketbench.core.seeds import derive_seed
from blanketbench.core.users_code import watching
from blanketbench.rankers.ranker import RankerSettings

BATCH_CELLS = 2_000_000  # of the altered copies of the table that one call predicts
_loaded = cache(load_named)  # or a user's file would run again for each target


class Regressor(Protocol):
    def fit(self, inputs: np.ndarray, target: np.ndarray) -> Any: ...
    def predict(self, inputs: np.ndarray) -> np.ndarray: ...


class Ranker(RankerSettings):
    def _watched(self) -> AbstractContextManager:
        """Within this, what a user's regressor reads is noted."""
        is_ours = (self.regressor or "").startswith("blanketbench.")
        return nullcontext() if is_ours else watching(self.options, self.watch)

    def rank(self, inputs: np.ndarray, target: np.ndarray, seed: int) -> np.ndarray:
        """Each input's impact, averaged over the runs."""
        with self._watched():
            return self._impacts(inputs, target, seed)

    def rank_all(self, values: np.ndarray, targets: Iterable[int], seed: int) -> np.ndarray:
        """Impacts as `[target, input]`, zero on the diagonal and for other targets."""
        variables = values.shape[1]
        matrix = np.zeros((variables, variables))
        with self._watched():
            for target in targets:
                others, own_seed = np.arange(variables) != target, derive_seed(seed, target)
                matrix[target, others] = self._impacts(
                    values[:, others], values[:, target], own_seed
                )
        return matrix

    def _impacts(self, inputs: np.ndarray, target: np.ndarray, seed: int) -> np.ndarray:
        results, importance = [], self.function and _loaded(self.function)
        for run in range(self.runs):
            run_seed = derive_seed(seed, run)
            if importance:
                scores = importance(inputs.copy(), target.copy(), run_seed, **self.options)
                results.append(_checked(scores, inputs.shape[1], self.function))
            else:
                model = self.build(run_seed)
                model.fit(inputs, target)
                results.append(impacts(model, inputs, target, self.impact or "median", run_seed))
        return np.mean(results, axis=0)

    def build(self, seed: int) -> Regressor:
        factory = load_named(self.regressor or "")
        seeded = "random_state" in inspect.signature(factory).parameters
        return factory(**{**self.options, **({"random_state": seed} if seeded else {})})


def _checked(scores: Any, count: int, function: str | None) -> np.ndarray:
    with suppress(TypeError, ValueError):
        if (numbers := np.asarray(scores, float)).shape == (count,) and np.isfinite(numbers).all():
            return numbers
    raise InputError(
        f"{function} must return one finite number for each of the {count} columns of X"
    )


def impacts(
    model: Regressor, inputs: np.ndarray, target: np.ndarray, how: str, seed: int
) -> np.ndarray:
    """The drop in squared correlation when each input is set to its median, or shuffled."""
    rows, count = inputs.shape
    if how == "median":
        replacement = np.broadcast_to(np.median(inputs, axis=0), inputs.shape)
    else:
        replacement = inputs[np.random.default_rng(seed).permutation(rows)]
    baseline = _squared_correlation(np.reshape(model.predict(inputs), (1, rows)), target)
    if hasattr(model, "predict_each_replaced"):
        predictions = model.predict_each_replaced(inputs, replacement)
        return np.round(baseline - _squared_correlation(predictions, target), 12)
    drops = np.zeros(count)
    # A model may list the inputs that it reads; altering another cannot change a prediction.
    used = np.asarray(getattr(model, "used_inputs_", range(count)), int)
    step = max(1, BATCH_CELLS // inputs.size)
    for start in range(0, len(used), step):
        columns = used[start : start + step]
        altered = np.tile(inputs, (len(columns), 1, 1))
        altered[np.arange(len(columns)), :, columns] = replacement.T[columns]
        predictions = np.reshape(model.predict(altered.reshape(-1, count)), (-1, rows))
        drops[columns] = baseline - _squared_correlation(predictions, target)
    return np.round(drops, 12)  # so that rounding error cannot split the tie at zero


def _squared_correlation(predictions: np.ndarray, target: np.ndarray) -> np.ndarray:
    """For each row of `predictions`; 0 where it is constant or not finite."""
    predictions, centred_target = np.asarray(predictions, float), target - target.mean()
    with np.errstate(all="ignore"):
        centred = predictions - predictions.mean(axis=1, keepdims=True)
        spread = (centred**2).sum(axis=1) * (centred_target @ centred_target)
        squared = (centred @ centred_target) ** 2 / spread
    return np.where(np.isfinite(squared), squared, 0)
