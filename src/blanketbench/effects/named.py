"""The effect of a named exposure, on all rows, with all that a reviewer would ask to see."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from blanketbench.core.case import AllRows
from blanketbench.core.errors import InputError
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.series import lagged_names
from blanketbench.core.table import Column
from blanketbench.core.words import counted
from blanketbench.effects import overlap, sensitivity
from blanketbench.effects.cases import LabelledCase, order_cases
from blanketbench.effects.dose_curve import dose_curve, doses_of
from blanketbench.effects.fit import Fit, RobustFit, Target
from blanketbench.effects.intervals import pool, spanning
from blanketbench.effects.order import Descent, descent_in, place_columns
from blanketbench.effects.outliers import find_outliers
from blanketbench.effects.results import (
    Caveat,
    NamedEffect,
    Question,
    Roles,
    result_table,
    scale_in_words,
)
from blanketbench.effects.roles import under_users_graph
from blanketbench.effects.sample import Sample, contrasts_of
from blanketbench.effects.subgroups import subgroup_table, variation_note
from blanketbench.models.coding import unordered_columns

SURE = 0.9
FEWEST_ROWS = 10
FEW = 20  # a level with fewer rows than this is pointed out


def estimate_named(
    rows: AllRows,
    knowledge: Knowledge,
    question: Question,
    seed: int,
    dags: Sequence[nx.DiGraph] = (),
    users: nx.DiGraph | None = None,
) -> NamedEffect:
    """`dags` are the posterior's draws, and `users` is the user's own graph."""
    return _Analysis(rows, knowledge, question, seed, dags, users).result()


class _Analysis:
    def __init__(
        self,
        rows: AllRows,
        knowledge: Knowledge,
        question: Question,
        seed: int,
        dags: Sequence[nx.DiGraph],
        users: nx.DiGraph | None,
    ) -> None:
        table, self.question, self.users = rows.table, question, users
        self.names = table.names
        outcome, cause = (self.names.index(name or "") for name in question[:2])
        self.sample = Sample(table, rows.dependence, [outcome, cause], seed)
        self.exposure = _with_outcome(self.sample)
        contrasts = contrasts_of(self.exposure, cause in unordered_columns(table.columns, [cause]))
        self.target = Target(cause, contrasts, question.estimand)
        self.fit = cache(self._fit)

        self.placement = before, _, unplaced = place_columns(table, knowledge, question)
        if dags:
            self.descent = descent_in(dags, self.placement, cause, outcome)
        else:  # a list of what came first is likelier to be whole than not
            share = 1.0 if before else 0.5
            self.descent = Descent(dict.fromkeys(unplaced, share), dict.fromkeys(unplaced, 0.5))
        follows = self.descent.follows
        self.leading = self.fit(
            tuple(sorted([*before, *(c for c in unplaced if follows[c] < SURE)]))
        )
        doubtful = [column for column in unplaced if 1 - SURE < follows[column] < SURE or not dags]
        self.cases = order_cases(self.leading, doubtful, self.fit)
        self.outliers = find_outliers(self.leading, rows.numbers, rows.lines)
        if self.outliers:
            as_given = LabelledCase("with every row", "", self.leading)
            self.cases = [*(self.cases or [as_given]), self.outliers.without]
        self.balance = overlap.balance_table(self.leading)
        self.overlap = overlap.find_poor_overlap(self.leading, self.balance)

    def _fit(self, adjusted: tuple[int, ...], ahead: int = 0) -> Fit:
        """Cross-fitting needs rows that can be shuffled, so series and groups get a regression."""
        ties = self.sample.dependence
        estimator = RobustFit if ties.groups is None and ties.steps is None else Fit
        return estimator(self.sample, self.target._replace(ahead=ahead), adjusted)

    def result(self) -> NamedEffect:
        lags = range(self.sample.table.lags + 1)
        contrasts, by = range(len(self.target.contrasts.words)), self.question.by
        subgroups = subgroup_table(self.leading, self.names.index(by)) if by else None
        return NamedEffect(
            effects=result_table("effects", [self._row(c, lag) for lag in lags for c in contrasts]),
            cases=result_table("cases", list(self._case_rows())),
            levels=result_table("levels", list(self._level_rows())),
            balance=self.balance,
            overlap=overlap.propensity_histogram(self.leading),
            subgroups=result_table("subgroups") if subgroups is None else subgroups,
            curve=self._curve(),
            warnings=[found.warning for found in (self.overlap, self.outliers) if found],
            roles=self._roles(),
            scale=scale_in_words(self.sample.table.columns[self.sample.leading[0]]),
            imputations=len(self.leading.tables),
            is_clustered=self.sample.clusters is not None,
        )

    def _row(self, contrast: int, lag: int) -> dict[str, Any]:
        fit = self.fit(self.leading.adjusted, lag) if lag else self.leading
        fits = [fit, *(case.fit for case in self.cases if not lag)]
        estimate = spanning([fit.estimates[contrast] for fit in fits])
        if self.overlap:  # a guess for some rows must not look surer than it is
            estimate = spanning([estimate, self.overlap.answerable[contrast]])
        ratio = spanning([fit.ratio(contrast) for fit in fits])
        unadjusted = Fit(self.sample, fit.target, ()).estimates[contrast]
        has_levels = len(self.target.contrasts.levels) > 0
        row = {
            "cause": self.question.exposure,
            "contrast": self.target.contrasts.words[contrast],
            "lag": lag,
            **estimate._asdict(),
            "effect_if_cause": estimate.effect,
            "adjust_for": lagged_names(self.sample.table, fit.adjusted, lag),
            **unadjusted.as_columns("unadjusted"),
            "note": "" if lag else " ".join(filter(None, self._notes(contrast))),
            "estimand": self.question.estimand if has_levels else "slope",
            "method": fit.method,
            "rows": int(fit.rows.sum()),
            **ratio.as_columns("ratio"),
            "e_value": sensitivity.e_value(ratio.effect),
            "robustness_value": sensitivity.robustness_value(
                estimate, fit.rows.sum() - len(fit.adjusted) - 2
            ),
            "caveat": Caveat.CASES if len(fits) > 1 else Caveat.NONE,
        }
        if self.overlap and not self.cases:
            row["caveat"] = Caveat.OVERLAP
        if self.users is None:
            return row
        return row | under_users_graph(
            self.users,
            self.target.cause,
            self.sample.leading[0],
            self.names,
            lambda adjusted: self.fit(adjusted).estimates[contrast],
        )

    def _notes(self, contrast: int) -> Iterator[str]:
        if self.cases:
            said = [f"{case.fit.estimates[contrast]} {case.condition}" for case in self.cases]
            yield f"It is {'; '.join(said)}."
        if self.overlap:
            yield "The levels hardly overlap."
        levels = list(self._level_rows())
        for level in levels[:1] + levels[contrast + 1 : contrast + 2]:
            if level["rows"] < FEW or level["events"] == 0:
                no_event = ", and no event" if level["events"] == 0 else ""
                yield f"Level {level['level']} has only {counted(level['rows'], 'row')}{no_event}."
        yield self.leading.turning_note()
        if not (self.outliers or self.overlap):
            yield variation_note(self.leading, contrast)

    def _case_rows(self) -> Iterator[dict[str, Any]]:
        for place, contrast in enumerate(self.target.contrasts.words):
            for case in self.cases:
                labels = {"assumption": case.condition, "settle_with": case.settle_with}
                names = {"cause": self.question.exposure, "contrast": contrast}
                yield names | labels | case.fit.estimates[place]._asdict()

    def _level_rows(self) -> Iterator[dict[str, Any]]:
        """Counts and plain means are of the rows whose level is known."""
        outcome = self.sample.outcome[self.leading.rows]
        for place, level in enumerate(self.target.contrasts.levels):
            seen, adjusted = outcome[self.exposure.values == level], self.leading.level_mean(place)
            yield {
                "level": self.exposure.label(level),
                "rows": len(seen),
                "events": int(seen.sum()) if self.sample.is_binary else np.nan,
                "mean": seen.mean(),
                "adjusted": adjusted.effect,
                "low": adjusted.low,
                "high": adjusted.high,
            }

    def _curve(self) -> pd.DataFrame:
        fit = self.leading
        if self.outliers:  # they would bend it out of sight
            fit = self.outliers.without.fit
        if len(self.target.contrasts.levels) or not isinstance(fit, RobustFit):
            return result_table("curve")
        doses, curves = doses_of(self.exposure), []
        for table, (scores, expected) in zip(fit.tables, fit.models, strict=True):
            exposure, outcome = table.column(self.target.cause).values, fit.outcome[fit.rows]
            curves.append(dose_curve(doses, exposure, scores.surprise, outcome, expected))
        pooled, rows = pool(curves, fit.clusters), []
        for place, dose in enumerate(doses):
            mean = pooled.risk(place) if fit.sample.is_binary else pooled.estimate(place)
            rows.append({"level": self.exposure.name, "at": dose, "mean": mean.effect})
            rows[-1] |= mean._asdict()
        return result_table("curve", rows)

    def _roles(self) -> Roles:
        before, after, unplaced = self.placement
        follows, mediates = self.descent
        groups = (
            before,
            after,
            [column for column in unplaced if column in self.leading.adjusted],
            [column for column in unplaced if column not in self.leading.adjusted],
            [column for column in unplaced if mediates[column] >= SURE],
            [column for column in unplaced if follows[column] - mediates[column] >= SURE],
        )
        return Roles(*([self.names[column] for column in group] for group in groups))


def _with_outcome(sample: Sample) -> Column:
    """The exposure, in the rows that have an outcome."""
    outcome, exposure = (sample.table.columns[place] for place in sample.leading)
    both = ~outcome.gaps & ~exposure.gaps
    if both.sum() < FEWEST_ROWS or len(exposure.take(both).levels) < 2:
        raise InputError(
            f"--exposure: an effect needs {FEWEST_ROWS} rows that have both {exposure.name!r} and "
            f"{outcome.name!r}, at two levels or more; {counted(both.sum(), 'row')} have both"
        )
    return exposure.take(~outcome.gaps)
