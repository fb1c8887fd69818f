"""What goes with a column when the others are held fixed. None of it needs an arrow."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from blanketbench.core.rare import common_values, round_quantiles
from blanketbench.models.conditional import Given, determining, fit_given, has_chances
from blanketbench.queries.blanket import blanket_chances
from blanketbench.queries.fitted import Fitted

ROWS = 1000  # over which a relevance or a curve is averaged
FOLDS, STRETCHES, DRAWS, MOST_CURVES = 4, 8, 20, 12
CURVE_COLUMNS = ["column", "at", "mean", "low", "high", "note"]


def ranking_table(fitted: Fitted, target: int, rng: np.random.Generator) -> pd.DataFrame:
    """Kronberger et al.'s impact: the R² that a regression loses when an input is shuffled."""
    others = [place for place in range(len(fitted.columns)) if place != target]
    inputs, values, column = (
        fitted.by_promise(target, others),
        fitted.rows_of(target),
        fitted.columns[target],
    )
    # Each row is predicted by a fit that has not seen it, or noise would look relevant.
    predictions: list[list[np.ndarray]] = [[] for _ in range(len(inputs) + 1)]
    folds = np.array_split(np.arange(values.shape[1]), FOLDS)
    folds = [fold[:ROWS] for fold in folds if fold[:1].sum() < ROWS and len(fold)]
    for fold in folds:
        model = fit_given(fitted.columns, np.delete(values, fold, axis=1), target, inputs)
        predictions[-1].append(model.predict(values[:, fold]))
        for place, own in zip(inputs, predictions, strict=False):
            shuffled = values[:, fold]
            shuffled[place] = rng.permutation(shuffled[place])
            own.append(model.predict(shuffled))
    seen = values[target, np.concatenate(folds)]
    truth = seen == column.levels[:, None] if has_chances(column) else seen[None]
    *without, whole = (_explained(np.hstack(own), truth) for own in predictions)
    relevance = dict.fromkeys(others, 0.0)
    relevance |= {
        n: max(round(whole - left, 6), 0.0) for n, left in zip(inputs, without, strict=True)
    }
    ranked = sorted(others, key=lambda place: -relevance[place])
    names, sizes = [fitted.names[n] for n in ranked], [relevance[n] for n in ranked]
    return pd.DataFrame({"column": names, "relevance": sizes, "rank": range(1, len(names) + 1)})


def _explained(predicted: np.ndarray, truth: np.ndarray) -> float:
    """The squared correlation; for a category, over all its levels at once."""
    one, other = (part - part.mean(axis=1, keepdims=True) for part in (predicted, truth * 1.0))
    return float(max(np.sum(one * other), 0) ** 2 / (np.sum(one**2) * np.sum(other**2) + 1e-300))


def curve_table(fitted: Fitted, target: int, rng: np.random.Generator) -> pd.DataFrame:
    """The target's mean along each member of its blanket. Words count by their places."""
    chances = blanket_chances(fitted.posterior, target)[: len(fitted.columns)]
    members = fitted.by_promise(target, np.flatnonzero(chances > 1 / 2).tolist())
    model, rows = fitted.given(target, members), []
    draws = [model, *(model.redrawn(rng) for _ in range(DRAWS))]
    for place in members[:MOST_CURVES]:
        others = [other for other in members if other != place]
        if sources := determining(fitted.columns, fitted.values, place, others):
            named = ", ".join(fitted.names[source] for source in sources)
            note = f"It follows from {named}, so it cannot vary while they are held fixed."
            rows.append((fitted.names[place], "", np.nan, np.nan, np.nan, note))
        else:
            rows += _curve(fitted, target, place, draws)
    return pd.DataFrame(rows, columns=CURVE_COLUMNS)


def _curve(fitted: Fitted, target: int, place: int, draws: list[Given]) -> Iterator[tuple]:
    """Accumulated local effects (Apley and Zhu, 2020): each row moves only to points near it."""
    column, values = fitted.columns[place], fitted.rows_of(target)[:, :ROWS]
    points = round_quantiles(values[place], np.linspace(0, 1, STRETCHES + 1))
    points = np.unique(values[place]) if has_chances(column) else points
    points = common_values(values[place]) if len(points) < 2 else points
    if len(points) < 2:
        return
    stretches = np.searchsorted(points, values[place]).clip(1, len(points) - 1) - 1
    counts, ends = np.bincount(stretches, minlength=len(points) - 1), np.tile(values, 2)
    ends[place] = np.r_[points[stretches], points[stretches + 1]]
    outcome, curves = fitted.columns[target], []
    for model in draws:
        predicted = model.predict(ends)
        means = np.arange(len(predicted)) @ predicted if has_chances(outcome) else predicted[0]
        rises = np.bincount(stretches, np.diff(means.reshape(2, -1), axis=0)[0], len(counts))
        curve = np.r_[0, (rises / np.maximum(counts, 1)).cumsum()]
        curves.append(curve - np.interp(values[place], points, curve).mean())
    level = np.mean(outcome.places()[~outcome.gaps] if has_chances(outcome) else values[target])
    margins = 1.96 * np.sqrt(np.mean((np.array(curves[1:]) - curves[0]) ** 2, axis=0))
    for point, mean, margin in zip(points, curves[0] + level, margins, strict=True):
        yield column.name, column.label(point), mean, mean - margin, mean + margin, ""
