"""Scored edges against the true graph: the curves, and the areas under them."""

import numpy as np

from blanketbench.core.graph import arrows, skeleton

GRID = np.linspace(0, 1, 51)  # where curves are read, so that several can be averaged
AREAS = ("auprc", "auroc", "arrow_auprc")


def areas(scores: np.ndarray | None, truth: np.ndarray, counted: np.ndarray) -> dict[str, float]:
    """A pair has the higher of its two scores. A graph without scores has no areas."""
    if scores is None:
        return dict.fromkeys(AREAS, np.nan)
    hits, alarms = _counts(*_pairs(scores, truth, counted))
    directed = counted & ~(truth & truth.T)  # where the truth is open, no direction is wrong
    return {
        "auprc": _average_precision(hits, alarms),
        "auroc": np.trapezoid(_share(hits), _share(alarms)),
        "arrow_auprc": _average_precision(*_counts(scores[directed], arrows(truth)[directed])),
    }


def curves(scores: np.ndarray, truth: np.ndarray, counted: np.ndarray) -> dict[str, np.ndarray]:
    """On the `GRID`: precision by recall, in the steps that `auprc` sums, and the ROC curve."""
    hits, alarms = _counts(*_pairs(scores, truth, counted))
    recall, precision = _share(hits)[1:], hits[1:] / (hits + alarms)[1:]
    reached = np.searchsorted(recall, GRID.clip(1e-9) - 1e-12).clip(max=len(recall) - 1)
    return {
        "precision_recall": precision[reached],
        "roc": np.interp(GRID, _share(alarms), _share(hits)),
    }


def points(graph: np.ndarray, truth: np.ndarray, counted: np.ndarray) -> dict[str, tuple]:
    """Where a graph without scores lies on each curve's axes."""
    found, true = _pairs(graph, truth, counted)
    with np.errstate(invalid="ignore"):
        recall, precision = (found & true).sum() / np.array([true.sum(), found.sum()])
        alarms = (found & ~true).sum() / np.float64((~true).sum())
    return {"precision_recall": (recall, precision), "roc": (alarms, recall)}


def _pairs(scores: np.ndarray, truth: np.ndarray, counted: np.ndarray) -> tuple[np.ndarray, ...]:
    once = np.triu(skeleton(counted))
    return np.maximum(scores, scores.T)[once], skeleton(truth)[once]


def _counts(scores: np.ndarray, true: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The true and the false edges so far, from none, at each distinct score from the highest."""
    level = np.unique(-scores, return_inverse=True)[1]
    hits, alarms = (np.r_[0, np.bincount(level, side).cumsum()] for side in (true, ~true))
    return hits, alarms


def _share(counts: np.ndarray) -> np.ndarray:
    return counts / counts[-1] if counts[-1] else counts * np.nan


def _average_precision(hits: np.ndarray, alarms: np.ndarray) -> float:
    return float(np.diff(_share(hits)) @ (hits[1:] / (hits + alarms)[1:]))
