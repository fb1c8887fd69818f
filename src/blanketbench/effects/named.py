"""The effect of a named exposure, on all rows, with all that a reviewer would ask to see."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

import networkx as nx
import numpy as np

from blanketbench.checks.warning import TableWarning, flag
from blanketbench.core.case import AllRows
from blanketbench.core.errors import InputError
from blanketbench.core.table import Column
from blanketbench.core.words import counted
from blanketbench.effects import overlap, sensitivity
from blanketbench.effects.cases import LabelledCase, order_cases
from blanketbench.effects.confounded import InstrumentFit, Unidentified, fit_by_route, under_graph
from blanketbench.effects.curves import curve_table
from blanketbench.effects.fit import Fit, RobustFit, Target
from blanketbench.effects.intervals import spanning
from blanketbench.effects.order import descent_in, place_columns
from blanketbench.effects.outliers import find_outliers
from blanketbench.effects.panels import (
    as_exposure_allows,
    is_short,
    staggered_warnings,
)
from blanketbench.effects.past import choose_sample, past_note
from blanketbench.effects.question import Question
from blanketbench.effects.results import (
    Caveat,
    NamedEffect,
    Roles,
    result_table,
)
from blanketbench.effects.roles import Route
from blanketbench.effects.sample import Sample, contrasts_of
from blanketbench.effects.subgroups import subgroup_table, variation_note
from blanketbench.models.coding import unordered_columns
from blanketbench.posterior.users_graph import users_network

SURE = 0.9
FEWEST_ROWS = 10
WEAK_INSTRUMENT = 10  # Staiger and Stock's (1997) rule for its F
FEW = 20  # a level with fewer rows than this is pointed out


def estimate_named(
    rows: AllRows, question: Question, seed: int, dags: Sequence[nx.DiGraph] = ()
) -> NamedEffect:
    """`dags` are the posterior's draws, with the columns' names for nodes."""
    return _Analysis(rows, question, seed, dags).result()


class _Analysis:
    def __init__(
        self, rows: AllRows, question: Question, seed: int, dags: Sequence[nx.DiGraph]
    ) -> None:
        rows, self.design_note = as_exposure_allows(rows, question.exposure or "")
        self.sample, self.without_past = choose_sample(rows, question, seed)
        table, cause = self.sample.table, self.sample.leading[1]
        self.question, self.names = question, table.names
        self.exposure = _with_outcome(self.sample)
        contrasts = contrasts_of(self.exposure, cause in unordered_columns(table.columns, [cause]))
        route = Route(self.names.index(question.instrument) if question.instrument else None)
        self.target = Target(cause, contrasts, question.estimand, route=route)
        self.fit = cache(self._fit)

        self.placement = place_columns(table, rows.knowledge, question)
        self.descent = descent_in(dags, self.placement, question, self.names)
        (before, _, unplaced), follows = self.placement, self.descent.follows
        self.leading = self.fit(
            tuple(sorted([*before, *(c for c in unplaced if follows[c] < SURE)]))
        )
        doubtful = [c for c in unplaced if 1 - SURE < follows[c] < SURE or not dags]
        self.under = None
        if question.dag:
            plain = self.target._replace(route=Route())
            users = users_network(question.dag, self.names)
            self.under = under_graph(users, self.sample, plain, partial(self.fit, is_plain=True))
        # The user's graph says that no adjustment will do, so no adjusted figure is given.
        self.by_graph = (
            self.under
            if self.under and self.under.is_confounded and not question.instrument
            else None
        )
        if self.by_graph:
            self.leading, doubtful = (
                self.by_graph.fit or Unidentified(self.sample, self.target, ()),
                [],
            )

        self.cases = order_cases(self.leading, doubtful, self.fit)
        self.outliers = find_outliers(self.leading)
        if self.outliers:
            as_given = LabelledCase("with every row", "", self.leading)
            self.cases = [*(self.cases or [as_given]), self.outliers.without]
        self.balance = overlap.balance_table(self.leading)
        self.overlap = overlap.find_poor_overlap(self.leading, self.balance)

    def _fit(self, adjusted: tuple[int, ...], ahead: int = 0, is_plain: bool = False) -> Fit:
        target = self.target._replace(ahead=ahead)
        if self.question.instrument and not is_plain:
            if fit := fit_by_route(self.sample, target, adjusted):
                return fit
            raise InputError(
                "--instrument: it and the exposure must each be a number, or yes or no"
            )
        # Cross-fitting needs rows that can be shuffled, so series and groups get a regression.
        ties = self.sample.dependence
        estimator = RobustFit if ties.groups is None and ties.steps is None else Fit
        return estimator(self.sample, target._replace(route=Route()), adjusted)

    def result(self) -> NamedEffect:
        lags = [0] if self.question.instrument else range(self.sample.table.lags + 1)
        contrasts, by = range(len(self.target.contrasts.words)), self.question.by
        subgroups = subgroup_table(self.leading, self.names.index(by)) if by else None
        return NamedEffect(
            effects=result_table("effects", [self._row(c, lag) for lag in lags for c in contrasts]),
            cases=result_table("cases", list(self._case_rows())),
            levels=result_table("levels", list(self._level_rows())),
            balance=self.balance,
            overlap=overlap.propensity_histogram(self.leading),
            subgroups=result_table("subgroups") if subgroups is None else subgroups,
            # Outliers would bend a curve out of sight.
            curve=curve_table(self.outliers.without.fit if self.outliers else self.leading),
            warnings=list(self._warnings()),
            roles=self._roles(),
            imputations=len(self.leading.tables),
            is_clustered=self.sample.clusters is not None,
        )

    def _warnings(self) -> Iterator[TableWarning]:
        yield from (found.warning for found in (self.overlap, self.outliers) if found)
        yield from staggered_warnings(self.sample, self.target.cause)
        if isinstance(self.leading, InstrumentFit) and self.leading.strength < WEAK_INSTRUMENT:
            name = self.names[self.leading.target.route.columns[0]]
            message = (
                f"The instrument {name!r} is weak: its F is {self.leading.strength:.1f}. The "
                "interval allows for that, but the estimate itself means little."
            )
            yield TableWarning("design", [name], message)

    def _row(self, contrast: int, lag: int) -> dict[str, Any]:
        fit = self.fit(self.leading.adjusted, lag) if lag else self.leading
        fits = [fit, *(case.fit for case in self.cases if not lag)]
        estimate = spanning([case.estimates[contrast] for case in fits])
        if self.overlap:  # a guess for some rows must not look surer than it is
            estimate = spanning([estimate, self.overlap.answerable[contrast]])
        ratio = spanning([case.ratio(contrast) for case in fits])
        unadjusted = Fit(self.sample, fit.target, ()).estimates[contrast]
        estimand = self.question.estimand if len(self.target.contrasts.levels) else "slope"
        row = {
            "cause": self.question.exposure,
            "contrast": self.target.contrasts.words[contrast],
            "lag": lag,
            **estimate._asdict(),
            "effect_if_cause": estimate.effect,
            "adjust_for": fit.adjusted_names,
            **unadjusted.as_columns("unadjusted"),
            "note": "" if lag else " ".join(filter(None, self._notes(contrast))),
            "estimand": "late" if isinstance(fit, InstrumentFit) else estimand,
            "method": fit.method,
            "rows": int(fit.rows.sum()),
            **ratio.as_columns("ratio"),
            "caveat": Caveat.CASES if len(fits) > 1 else Caveat.OVERLAP if self.overlap else "",
            **(self.under.columns(contrast) if self.under else {}),
        }
        if fit.target.route != Route() or self.by_graph:  # these already allow for a confounder
            return row | ({"caveat": Caveat.HIDDEN} if isinstance(fit, Unidentified) else {})
        freedom = fit.rows.sum() - len(fit.adjusted) - 2
        return row | {
            "e_value": sensitivity.e_value(ratio.effect, is_hazard=self.sample.horizon is not None),
            "robustness_value": sensitivity.robustness_value(estimate, freedom),
        }

    def _notes(self, contrast: int) -> Iterator[str]:
        if self.cases:
            said = [f"{case.fit.estimates[contrast]} {case.condition}" for case in self.cases]
            yield f"It is {'; '.join(said)}."
        if self.overlap:
            yield "The levels hardly overlap."
        yield self.design_note
        if self.by_graph:
            yield f"This allows for your graph's hidden cause {self.by_graph.words}."
        if isinstance(self.leading, InstrumentFit):
            strength = f"its F is {self.leading.strength:,.1f}"
            yield f"It is the effect in the rows that the instrument moves; {strength}."
        if self.without_past and self.leading.target.route == Route():
            yield past_note(self.leading, self.without_past, contrast)
        if self.sample.dependence.steps is not None and is_short(self.sample):
            yield "With so few periods, it assumes that past outcomes do not drive the exposure."
        levels = list(self._level_rows())
        for level in levels[:1] + levels[contrast + 1 : contrast + 2]:
            if level["rows"] < FEW or level["events"] == 0:
                no_event = ", and no event" if level["events"] == 0 else ""
                yield f"Level {level['level']} has only {counted(level['rows'], 'row')}{no_event}."
        if not levels and _may_be_codes(self.exposure):
            as_codes = flag("categorical", self.exposure.name)
            yield f"Its values are taken as amounts; if they are codes, give {as_codes}."
        yield self.leading.turning_note()
        if self.leading.target.route == Route() and not (
            self.outliers or self.overlap or self.by_graph
        ):
            yield variation_note(self.leading, contrast)

    def _case_rows(self) -> Iterator[dict[str, Any]]:
        for place, contrast in enumerate(self.target.contrasts.words):
            for case in self.cases:
                labels = {"assumption": case.condition, "settle_with": case.settle_with}
                names = {"cause": self.question.exposure, "contrast": contrast}
                yield names | labels | case.fit.estimates[place]._asdict()

    def _level_rows(self) -> Iterator[dict[str, Any]]:
        """Counts and plain means are of the rows whose level is known."""
        sample, fit = self.sample, self.leading
        events = sample.outcome if sample.is_binary else sample.design.events
        for place, level in enumerate(self.target.contrasts.levels):
            is_at = fit.rows & (sample.table.columns[self.target.cause].values == level)
            adjusted = fit.level_mean(place)
            yield {
                "level": self.exposure.label(level),
                "rows": int(is_at.sum()),
                "events": np.nan if events is None else int(events[is_at].sum()),
                "mean": sample.outcome[is_at] @ sample.weights[is_at] / sample.weights[is_at].sum(),
                "adjusted": adjusted.effect,
                "low": adjusted.low,
                "high": adjusted.high,
            }

    def _roles(self) -> Roles:
        before, after, unplaced = self.placement
        follows, mediates = self.descent
        if self.by_graph:
            before, after, unplaced = list(self.leading.adjusted), [], []
        groups = (
            before,
            after,
            [column for column in unplaced if column in self.leading.adjusted],
            [column for column in unplaced if column not in self.leading.adjusted],
            [column for column in unplaced if mediates[column] >= SURE],
            [column for column in unplaced if follows[column] - mediates[column] >= SURE],
        )
        return Roles(*([self.names[column] for column in group] for group in groups))


def _may_be_codes(exposure: Column) -> bool:
    """As the arms of a trial are numbered."""
    return not exposure.is_measurement and bool(np.all(np.diff(exposure.levels) == 1))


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
