"""The tables of a dose curve, of adjusted survival curves, and of the effect by period."""

import numpy as np
import pandas as pd

from blanketbench.effects.adoption import UnexposedFit
from blanketbench.effects.dose_curve import dose_curve, doses_of
from blanketbench.effects.fit import Fit, RobustFit
from blanketbench.effects.intervals import Estimate, pool
from blanketbench.effects.results import SINCE, result_table

TIMES = 20


def curve_table(fit: Fit) -> pd.DataFrame:
    if isinstance(fit, UnexposedFit) and fit.sample.dependence.periods is not None:
        return result_table("curve", [_point(SINCE, *pair) for pair in fit.by_period().items()])
    if not isinstance(fit, RobustFit):
        return result_table("curve")
    if not len(fit.target.contrasts.levels):
        return result_table("curve", _doses(fit))
    return result_table("curve", [] if fit.sample.horizon is None else _survival(fit))


def _point(level: str, at: float, mean: Estimate) -> dict:
    return {"level": level, "at": at, "mean": mean.effect, "low": mean.low, "high": mean.high}


def _doses(fit: RobustFit) -> list[dict]:
    column = fit.sample.table.columns[fit.cause].take(fit.rows)
    doses, outcome, weights = doses_of(column), fit.outcome[fit.rows], fit.sample.weights[fit.rows]
    curves = [
        dose_curve(
            doses,
            table.column(fit.cause).values,
            scores.exposure_residual,
            outcome,
            expected,
            weights,
        )
        for table, (scores, expected) in zip(fit.tables, fit.models, strict=True)
    ]
    pooled = pool(curves, fit.clusters)
    mean_at = pooled.risk if fit.sample.is_binary else pooled.estimate
    return [_point(column.name, dose, mean_at(place)) for place, dose in enumerate(doses)]


def _survival(fit: RobustFit) -> list[dict]:
    """The effect's own scores at earlier times, with its expected risks scaled down to each."""
    times = np.linspace(0, fit.sample.horizon or 0, TIMES + 1)[1:]
    had_event, every_row = fit.sample.follow_up.had_event(times)[:, fit.rows], fit.rows[fit.rows]
    labels = list(map(fit.sample.table.columns[fit.cause].label, fit.target.contrasts.levels))
    points = [_point(label, 0.0, Estimate(1.0, 1.0, 1.0)) for label in labels]
    for time, outcome in zip(times, had_event, strict=True):
        share = outcome.mean() / (had_event[-1].mean() or 1)
        earlier = [s._replace(outcome=outcome, expected=share * s.expected) for s, _ in fit.models]
        risks = pool([scores.moments(every_row) for scores in earlier], fit.clusters).estimates()
        for label, risk in zip(labels, risks, strict=True):
            free = np.clip([1 - risk.effect, 1 - risk.high, 1 - risk.low], 0, 1)
            points.append(_point(label, time, Estimate(*free)))
    return sorted(points, key=lambda point: labels.index(point["level"]))
