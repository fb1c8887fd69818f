"""A named exposure's effect, as sentences."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from scipy.special import ndtri

from blanketbench.core.words import counted, interval, rounded, some
from blanketbench.effects.plan import Role
from blanketbench.effects.results import SINCE, Caveat, NamedEffect
from blanketbench.report.findings import Answers

MOST_LISTED = 8
UNSETTLED = {
    Caveat.HIDDEN: "Allowing for unmeasured confounders, the effect of {} is unsettled.",
    Caveat.OVERLAP: "These rows cannot give the effect of {}: its levels hardly overlap.",
    Caveat.CASES: "The effect of {} depends on what came first.",
    Caveat.DESIGN: "There is no estimate for the effect of {}.",
}
BY_KIND = {
    "hidden": "By your graph, the effect of {} cannot be identified.",
    "outliers": "The effect of {} depends on a few outliers.",
    "reference": UNSETTLED[Caveat.DESIGN],
}


def headline(answers: Answers) -> str:
    (outcome, exposure, *_), rows = answers.question, _rows(answers)
    if answers.question.horizon is not None:  # a change in risk is no change in the time
        outcome = answers.scale
    subject = f"{exposure} on {outcome}"
    assert answers.named
    for warning in answers.named.warnings:
        if warning.kind in BY_KIND:
            return BY_KIND[warning.kind].format(subject)
    if rows[0].caveat in UNSETTLED and (
        rows[0].caveat != Caveat.OVERLAP or pd.isna(rows[0].effect)
    ):
        return UNSETTLED[rows[0].caveat].format(subject)
    rows = [row for row in rows if pd.notna(row.effect)]
    clear = [row for row in rows if _is_clear(row, rows)]
    if len({row.contrast for row in rows}) > 1:
        found = (
            f"{len(clear)} of its {len(rows)} contrasts {'is' if len(clear) == 1 else 'are'} clear"
        )
        return (
            f"{exposure} affects {outcome}: {found}." if clear else f"No clear effect of {subject}."
        )
    if not clear:
        return f"No clear effect of {subject}" + (f": {size(rows[0])}." if rows else ".")
    row = max(clear, key=lambda row: abs(row.effect))
    change = "raises" if row.effect > 0 else "lowers"
    least, most = sorted([abs(row.low), abs(row.high)])
    by = interval(abs(row.effect), least, most, sign="")
    when = f", {counted(row.lag, 'step')} later" if row.lag else ""
    return f"{exposure} ({row.contrast}) {change} {answers.scale} by {by}{when}."


def lines(answers: Answers) -> Iterator[str]:
    assert answers.named
    named, rows = answers.named, _rows(answers)
    for case in named.cases.itertuples():
        figure = size(case) if pd.notna(case.effect) else "no estimate"
        settling = f" To choose this case, give {case.settle_with}." if case.settle_with else ""
        yield f"{case.contrast}: {figure} {case.assumption}.{settling}"
    if pd.isna(rows[0].effect):
        return
    for row in (row for row in rows if row.lag or named.cases.empty):
        yield _effect_line(row, _ratio_name(answers))
        if pd.notna(getattr(row, "reference", None)):  # format 3 has none
            yield conventional_line(row, answers)
        if answers.question.dag:
            is_known = pd.notna(row.dag_effect)
            under = size(row, "dag_effect") if is_known else row.dag_adjust_for.strip("()")
            lacks = f", which leaves out {some(answers.left_out)}" if answers.left_out else ""
            yield f"{row.contrast}, under your own graph{lacks}: {under}."
    since = named.curve[(named.curve["level"] == SINCE) & (named.curve["at"] >= 0)]
    if len(since):
        means = rounded(since["mean"].tolist(), rows[0].high - rows[0].low)
        yield f"In each period from the start: {some(means, MOST_LISTED)}."
    for part in named.subgroups.head(MOST_LISTED).itertuples():
        effect = size(part) if pd.notna(part.effect) else "too few to tell"
        contrast = f", {part.contrast}" if len(rows) > 1 else ""
        yield f"Where {part.by} is {part.level} ({counted(part.rows, 'row')}){contrast}: {effect}."
    if len(named.subgroups) > MOST_LISTED:
        yield f"subgroups.tsv has {len(named.subgroups) - MOST_LISTED} more."
    if len(named.levels):
        yield _levels_line(named, rows[0], answers.question.horizon)
    is_clear = len(rows) == 1 and rows[0].low * rows[0].high > 0 and not rows[0].caveat
    if is_clear and (pd.notna(rows[0].e_value) or pd.notna(rows[0].robustness_value)):
        yield _sensitivity(rows[0])


def conventional_line(row: Any, answers: Answers) -> str:
    plain = size(row, "reference", "+" if answers.question.horizon is None else "")
    return f"For comparison, a conventional regression gives {plain}, by {row.reference_model}."


def plan_lines(named: NamedEffect, most: int = 5) -> Iterator[str]:
    """The plan's columns, with those that share a role and a reason on one line."""
    has_figure = named.effects["effect"].notna().any()
    plan = named.plan if has_figure else named.plan[named.plan["role"] == Role.OPEN]
    for (role, reason), part in plan.groupby(["role", "reason"], sort=False):
        yield f"{role.capitalize()}: {some(part['column'].tolist(), most)}" + (
            f" ({reason})." if reason else "."
        )
    if has_figure and not plan["role"].isin(["adjusted for", "fixed effect"]).any():
        yield "Adjusted for nothing."


def size(row: Any, name: str = "effect", sign: str = "+") -> str:
    """An effect and its interval, from a row of a table."""
    prefix = "" if name == "effect" else f"{name}_"
    ends = getattr(row, f"{prefix}low"), getattr(row, f"{prefix}high")
    return interval(getattr(row, name), *ends, sign=sign)


def _is_clear(row: Any, rows: list[Any]) -> bool:
    """Among many contrasts or lags one would stand out by chance, so it takes a wider interval
    (Bonferroni)."""
    tried = len(rows) if row.lag else len({other.contrast for other in rows})
    stretch = ndtri(0.025 / tried) / ndtri(0.025)
    low, high = (row.effect + stretch * (end - row.effect) for end in (row.low, row.high))
    return low * high > 0


def _rows(answers: Answers) -> list[Any]:
    assert answers.effects is not None
    return list(answers.effects[answers.effects["cause"] == answers.question.exposure].itertuples())


def _ratio_name(answers: Answers) -> str:
    return "risk ratio" if answers.question.horizon is None else "hazard ratio"


def _effect_line(row: Any, ratio_name: str) -> str:
    when = f", {counted(row.lag, 'step')} earlier" if row.lag else ""
    if pd.isna(row.effect):
        return f"{row.contrast}{when}: no estimate. {row.note}".strip()
    ratio = f", a {ratio_name} of {size(row, 'ratio', '')}" if pd.notna(row.ratio) else ""
    unadjusted = f" Unadjusted: {size(row, 'unadjusted')}." if pd.notna(row.unadjusted) else ""
    return f"{row.contrast}{when}: {size(row)}{ratio}.{unadjusted} {row.note}".strip()


def _levels_line(named: NamedEffect, row: Any, horizon: float | None) -> str:
    counts = []
    for level in named.levels.itertuples():
        width = row.unadjusted_high - row.unadjusted_low
        if pd.isna(level.mean):
            seen = "too few with or without the event to share"
        elif pd.isna(level.events):
            seen = f"mean {rounded([level.mean], width, '')[0]}"
        elif horizon is None:
            seen = f"{counted(level.events, 'event')}, a risk of {level.mean:.1%}"
        else:
            in_all = f"{counted(level.events, 'event')} in all of follow-up"
            seen = f"{in_all}; a risk of {level.mean:.1%} by {horizon:,.6g}"
        counts.append(f"{level.rows:,} with {row.cause} = {level.level} ({seen})")
    return f"Rows with an outcome: {some(counts, MOST_LISTED)}."


def _sensitivity(row: Any) -> str:
    if pd.notna(row.e_value):
        need = f"a risk ratio of {row.e_value:.2f} with both exposure and outcome (the E-value)"
        unit = " for one unit" * (row.contrast == "one unit")
        return f"To explain it away{unit}, a hidden confounder would need {need}."
    share = f"{row.robustness_value:.0%} of the residual variance of both exposure and outcome"
    return f"To remove it, a hidden confounder would have to explain {share} (robustness value)."
