"""Carry out a plan: a named exposure's effect, with all that a reviewer would ask to see."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import ndtri

from blanketbench.checks.warning import TableWarning, flag
from blanketbench.core.words import counted
from blanketbench.effects import overlap, sensitivity
from blanketbench.effects.adoption import UnexposedFit
from blanketbench.effects.confounded import InstrumentFit, under_graph
from blanketbench.effects.curves import curve_table
from blanketbench.effects.fit import Fit, RobustFit, Target, contrasts_in
from blanketbench.effects.intervals import spanning
from blanketbench.effects.observed import with_missing_outcomes_allowed_for
from blanketbench.effects.outliers import find_outliers
from blanketbench.effects.plan import Method, Plan
from blanketbench.effects.results import DIFFERS, Case, Caveat, Doubt, NamedEffect, result_table
from blanketbench.effects.roles import Route
from blanketbench.effects.sample import Sample
from blanketbench.effects.subgroups import subgroup_table, variation_note
from blanketbench.effects.textbook import textbook, why_apart
from blanketbench.posterior.users_graph import users_network

WEAK_INSTRUMENT = 10  # Staiger and Stock's (1997) rule for its F
FEW = 20  # a level with fewer rows than this is pointed out
FALSE_DRIFTS = 0.001  # the chance that parallel trends are taken for drifting ones
FITS = {Method.AIPW: RobustFit, Method.PARTIALLING: RobustFit, Method.UNEXPOSED: UnexposedFit}


class Estimation:
    def __init__(self, plan: Plan, seed: int) -> None:
        self.plan, question = plan, plan.question
        leading = [plan.place(question.outcome), plan.place(question.exposure)]
        sample = Sample(plan.rows, leading, seed, question.horizon)
        self.sample = sample = with_missing_outcomes_allowed_for(sample, plan)
        self.target = target = Target(leading[1], contrasts_in(plan), question.estimand)
        plain = RobustFit if sample.is_shuffleable else Fit
        self.fit, self.under = FITS.get(plan.method, Fit)(sample, target, plan.adjusted), None
        if plan.method == Method.INSTRUMENT and question.instrument:
            route = Route(plan.place(question.instrument))
            self.fit = InstrumentFit(sample, target._replace(route=route), plan.adjusted)
        if question.dag:
            users = users_network(question.dag, sample.table.names)
            self.under = under_graph(
                users, sample, target, lambda held: plain(sample, target, held)
            )
            if self.under.fit and self.under.is_confounded and not question.instrument:
                self.fit = self.under.fit
        self.balance, self.textbook = overlap.balance_table(self.fit), textbook(self.fit)
        self.overlap = overlap.find_poor_overlap(self.fit, self.balance)

    @cached_property
    def doubt(self) -> Doubt | None:
        """What only the fitted models show, and leaves no one figure."""
        if np.isnan([estimate.effect for estimate in self.fit.estimates]).all():
            name = self.plan.question.instrument or self.plan.question.exposure or ""
            message = (
                f"Among the rows that can be compared, {name!r} has no relation to the exposure, "
                "or never varies."
            )
            return Doubt(TableWarning("design", [name], message))
        found = None if self.overlap and self.overlap.is_mild else self.overlap
        found = found or find_outliers(self.fit)
        return found or self._drift() or self._disagreement()

    @cached_property
    def why(self) -> str | None:
        return why_apart(self.fit, self.textbook) if self.textbook.model else ""

    def _drift(self) -> Doubt | None:
        name = self.plan.question.exposure or ""
        periods = self.fit.by_period() if isinstance(self.fit, UnexposedFit) else {}
        before = [
            abs(one.effect) / (one.high - one.effect) for at, one in periods.items() if at < 0
        ]
        if not any(1.96 * size > -ndtri(FALSE_DRIFTS / 2 / len(before)) for size in before):
            return None
        message = (
            f"Trends were not parallel: the groups that adopted {name!r} were already drifting "
            "from the others, which are therefore no controls. No flag corrects that; the curve "
            "shows it."
        )
        case = Case("if their trends were parallel after all", "", self.fit.estimates)
        return Doubt(TableWarning("design", [name], message), [case])

    def _disagreement(self) -> Doubt | None:
        if self.why is not None:
            return None
        message = (
            "Our estimate and ordinary regression's differ by more than chance allows. Missing "
            "values, non-linearity and effect heterogeneity do not explain it, so we prefer "
            "neither."
        )
        cases = [
            Case(f"by {self.plan.method}", "", self.fit.estimates),
            Case("by the plain regression", "", self.textbook.estimates),
        ]
        return Doubt(TableWarning("reference", [], message), cases)

    def diagnostics(self) -> dict[str, Any]:
        """The tables that show a doubt, and give no effect."""
        shown = {"balance": self.balance, "overlap": overlap.propensity_histogram(self.fit)}
        return shown | (
            {"curve": curve_table(self.fit)} if isinstance(self.fit, UnexposedFit) else {}
        )

    def result(self) -> NamedEffect:
        lags = [0] if self.fit.target.route != Route() else range(self.sample.table.lags + 1)
        contrasts, by = range(len(self.target.contrasts.words)), self.plan.question.by
        return NamedEffect(
            effects=result_table("effects", [self._row(c, lag) for lag in lags for c in contrasts]),
            cases=result_table("cases"),
            levels=result_table("levels", list(self._level_rows())),
            balance=self.balance,
            overlap=overlap.propensity_histogram(self.fit),
            subgroups=subgroup_table(self.fit, self.plan.place(by))
            if by
            else result_table("subgroups"),
            curve=curve_table(self.fit),
            warnings=list(self._warnings()),
            plan=result_table("plan"),
        )

    def _warnings(self) -> Iterator[TableWarning]:
        if self.overlap:
            yield self.overlap.warning
        if isinstance(self.fit, InstrumentFit) and self.fit.strength < WEAK_INSTRUMENT:
            name = self.sample.table.names[self.fit.target.route.columns[0]]
            message = (
                f"The instrument {name!r} is weak: its first-stage F is {self.fit.strength:.1f}. "
                "The interval allows for that, but the estimate itself means little."
            )
            yield TableWarning("design", [name], message)

    def _row(self, contrast: int, lag: int) -> dict[str, Any]:
        plan, sample, target = self.plan, self.sample, self.target._replace(ahead=lag)
        row: dict[str, Any] = {
            "cause": plan.question.exposure,
            "contrast": target.contrasts.words[contrast],
            "lag": lag,
        }
        row |= {"estimand": plan.estimand, "method": str(plan.method), "caveat": "", "note": ""}
        if lag > plan.last_lag:
            note = "It changes only once, so its later lags cannot be told from each other."
            return row | {"note": note, "caveat": Caveat.DESIGN, "adjust_for": ""}
        fit = Fit(sample, target, plan.adjusted) if lag else self.fit
        estimate, ratio = fit.estimates[contrast], fit.ratio(contrast)
        for case in self.overlap.cases if self.overlap else ():
            estimate, row["caveat"] = spanning([estimate, case.estimates[contrast]]), Caveat.OVERLAP
        row |= estimate._asdict() | ratio.as_columns("ratio") | {"rows": int(fit.rows.sum())}
        row |= {"effect_if_cause": estimate.effect, "adjust_for": fit.adjusted_names}
        row |= Fit(sample.unabsorbed, target, ()).estimates[contrast].as_columns("unadjusted")
        if lag:
            return row
        row |= {"note": " ".join(filter(None, self._notes(contrast)))}
        row |= self.under.columns(contrast) if self.under else {}
        plain = self.textbook.estimates[contrast]
        plain = plain if sample.horizon is None else plain.exp()
        row |= plain.as_columns("reference") | {"reference_model": self.textbook.model}
        if fit.target.route != Route():  # it already allows for a confounder
            return row
        events = None if sample.horizon is None else np.nanmean(np.array(sample.design.events))
        row["e_value"] = sensitivity.e_value(ratio.effect, events)
        if (spreads := self.textbook.spreads) is not None:
            odds = estimate.effect**2 * spreads[contrast] / (self.textbook.noise + 1e-300)
            row["robustness_value"] = sensitivity.robustness_value(odds)
        return row

    def _notes(self, contrast: int) -> Iterator[str]:
        fit, exposure = self.fit, self.sample.table.columns[self.target.cause]
        for case in self.overlap.cases if self.overlap else ():
            yield (
                f"Its interval is widened, to include also that of {case.estimates[contrast]}, "
                f"{case.condition}."
            )
        if self.why:
            yield f"{DIFFERS} {self.why}."
        if self.under and self.under.fit is fit:
            yield f"This allows for your graph's hidden cause {self.under.words}."
        if isinstance(fit, InstrumentFit):
            yield f"The first-stage F is {fit.strength:,.1f}."
        levels = list(self._level_rows())
        for level in levels[:1] + levels[contrast + 1 : contrast + 2]:
            if level["rows"] < FEW or level["events"] == 0:
                no_event = ", and no event" if level["events"] == 0 else ""
                yield f"Level {level['level']} has only {counted(level['rows'], 'row')}{no_event}."
        if not (levels or exposure.is_measurement) and np.all(np.diff(exposure.levels) == 1):
            as_codes = flag("categorical", exposure.name)  # as the arms of a trial are numbered
            yield f"Its values are taken as amounts; if they are codes, give {as_codes}."
        yield fit.turning_note()
        yield fit.bent_ratio_note(contrast)
        if fit.target.route == Route() and not isinstance(fit, UnexposedFit):
            yield variation_note(fit, contrast)

    def _level_rows(self) -> Iterator[dict[str, Any]]:
        """Counts and plain means are of the rows whose level is known."""
        sample, fit, exposure = self.sample, self.fit, self.sample.table.columns[self.target.cause]
        events = sample.outcome if sample.is_binary else sample.design.events
        weights = sample.design_weights
        for place, level in enumerate(self.target.contrasts.levels):
            is_at, adjusted = fit.rows & (exposure.values == level), fit.level_mean(place)
            yield {
                "level": exposure.label(level),
                "rows": int(is_at.sum()),
                "events": np.nan if events is None else int(events[is_at].sum()),
                "mean": sample.outcome[is_at] @ weights[is_at] / weights[is_at].sum(),
                "adjusted": adjusted.effect,
                "low": adjusted.low,
                "high": adjusted.high,
            }
