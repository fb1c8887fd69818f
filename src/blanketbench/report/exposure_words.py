"""A named exposure's effect, as sentences."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from scipy.special import ndtri

from blanketbench.core.words import counted, interval, listed, rounded, some
from blanketbench.effects.results import WHOSE, Caveat, NamedEffect
from blanketbench.report.findings import Answers

MOST_LISTED, LONGEST_FLAGS = 8, 90


def headline(answers: Answers) -> str:
    (outcome, exposure, *_), rows = answers.question, _rows(answers)
    if answers.question.horizon is not None:  # a change in risk is no change in the time
        outcome = answers.scale
    subject, caveats = f"{exposure} on {outcome}", {row.caveat for row in rows}
    assert answers.named
    kinds = {warning.kind for warning in answers.named.warnings}
    if rows[0].method == "not identified":
        return f"By your graph, the effect of {subject} cannot be identified."
    if Caveat.HIDDEN in caveats:
        return f"Allowing for hidden causes, the effect of {subject} is unsettled."
    if "outliers" in kinds:
        return f"The effect of {subject} hangs on a few extreme cells."
    if Caveat.CASES in caveats:
        return f"The effect of {subject} depends on what came first."
    if Caveat.OVERLAP in caveats:
        return f"These rows cannot give the effect of {subject}: its levels hardly overlap."
    clear = [row for row in rows if _is_clear(row, lags=rows[-1].lag)]
    if len({row.contrast for row in rows}) > 1:
        found = (
            f"{len(clear)} of its {len(rows)} contrasts {'is' if len(clear) == 1 else 'are'} clear"
        )
        return (
            f"{exposure} affects {outcome}: {found}." if clear else f"No clear effect of {subject}."
        )
    if not clear:
        return f"No clear effect of {subject}: {size(rows[0])}."
    row = max(clear, key=lambda row: abs(row.effect))
    change = "raises" if row.effect > 0 else "lowers"
    least, most = sorted([abs(row.low), abs(row.high)])
    by = interval(abs(row.effect), least, most, sign="")
    when = f", {counted(row.lag, 'step')} later" if row.lag else ""
    return f"{exposure} ({row.contrast}) {change} {answers.scale} by {by}{when}."


def lines(answers: Answers) -> Iterator[str]:
    assert answers.named
    named, rows = answers.named, _rows(answers)
    if rows[0].method == "not identified":
        yield "A hidden cause confounds it. No adjustment set, front door or instrument will serve."
        return
    for case in named.cases.itertuples():
        settling = f" {case.settle_with} says so." if case.settle_with else ""
        if len(settling) > LONGEST_FLAGS:
            settling = " cases.tsv has the flags that say so."
        yield f"{case.contrast}: {size(case)} {case.assumption}.{settling}"
    for row in rows:
        if row.lag or named.cases.empty:
            yield _effect_line(row, _ratio_name(answers))
        if answers.question.dag:
            is_known = pd.notna(row.dag_effect)
            under = size(row, "dag_effect") if is_known else row.dag_adjust_for.strip("()")
            lacks = f", which leaves out {some(answers.left_out)}" if answers.left_out else ""
            yield f"{row.contrast}, under your own graph{lacks}: {under}."
    for part in named.subgroups.head(MOST_LISTED).itertuples():
        effect = size(part) if pd.notna(part.effect) else "too few to tell"
        contrast = f", {part.contrast}" if len(rows) > 1 else ""
        yield f"Where {part.by} is {part.level} ({counted(part.rows, 'row')}){contrast}: {effect}."
    if len(named.subgroups) > MOST_LISTED:
        yield f"subgroups.tsv has {len(named.subgroups) - MOST_LISTED} more."
    yield _rows_line(named, rows[0])
    yield " ".join(_roles(answers))
    is_clear = len(rows) == 1 and rows[0].low * rows[0].high > 0 and not rows[0].caveat
    if is_clear and pd.notna(rows[0].robustness_value):
        yield _sensitivity(rows[0])


def size(row: Any, name: str = "effect") -> str:
    """An effect and its interval, from a row of a table."""
    prefix = "" if name == "effect" else f"{name}_"
    ends = getattr(row, f"{prefix}low"), getattr(row, f"{prefix}high")
    return interval(getattr(row, name), *ends, sign="" if name == "ratio" else "+")


def _is_clear(row: Any, lags: int) -> bool:
    """Among many lags one would stand out by chance, so theirs is a wider interval (Bonferroni)."""
    stretch = ndtri(0.025 / (lags + 1)) / ndtri(0.025) if row.lag else 1
    low, high = (row.effect + stretch * (end - row.effect) for end in (row.low, row.high))
    return low * high > 0


def _rows(answers: Answers) -> list[Any]:
    assert answers.effects is not None
    return list(answers.effects[answers.effects["cause"] == answers.question.exposure].itertuples())


def _ratio_name(answers: Answers) -> str:
    return "risk ratio" if answers.question.horizon is None else "hazard ratio"


def _effect_line(row: Any, ratio_name: str) -> str:
    when = f", {counted(row.lag, 'step')} earlier" if row.lag else ""
    ratio = f", a {ratio_name} of {size(row, 'ratio')}" if pd.notna(row.ratio) else ""
    unadjusted = f"Unadjusted: {size(row, 'unadjusted')}."
    return f"{row.contrast}{when}: {size(row)}{ratio}. {unadjusted} {row.note}".strip()


def _rows_line(named: NamedEffect, row: Any) -> str:
    counts = []
    for level in named.levels.itertuples():
        width = row.unadjusted_high - row.unadjusted_low
        seen = f"mean {rounded([level.mean], width, '')[0]}"
        if pd.notna(level.events):
            seen = f"{counted(level.events, 'event')}, a risk of {level.mean:.1%}"
        counts.append(f"{level.rows:,} at {level.level} ({seen})")
    if not counts:
        return f"It is a slope, from {counted(row.rows, 'row')} with an outcome."
    whose = "compared within groups" if row.method == "fixed effects" else WHOSE[row.estimand]
    return f"Rows with an outcome: {some(counts, MOST_LISTED)}. The effect is {whose}."


def _roles(answers: Answers) -> Iterator[str]:
    assert answers.named
    roles, exposure = answers.named.roles, answers.question.exposure
    if not answers.named.cases["settle_with"].any():
        adjusted = roles.told_before + roles.taken_before
        yield f"Adjusted for {some(adjusted) if adjusted else 'nothing'}."
    elif roles.told_before:
        yield f"Each case is adjusted for {some(roles.told_before)}."
    if roles.told_after:
        yield f"By your word, not for {some(roles.told_after)}."
    drawn = [f"{some(roles.mediators)} as carrying the effect"] if roles.mediators else []
    drawn += [f"{some(roles.colliders)} as coming after it"] if roles.colliders else []
    if drawn:
        yield f"The graphs draw {listed(drawn)}."
    if unplaced := roles.taken_before + roles.taken_after:
        yield (
            f"You did not say whether {some(unplaced)} came before {exposure}: "
            "--adjust or --adjust-all does."
        )


def _sensitivity(row: Any) -> str:
    if pd.notna(row.e_value):
        need = f"a risk ratio of {row.e_value:.2f} with both exposure and outcome (the E-value)"
        return f"To explain it away, a hidden confounder would need {need}."
    share = f"{row.robustness_value:.0%} of the variance that is left in both"
    return f"To explain it away, a hidden confounder would need {share} (the robustness value)."
