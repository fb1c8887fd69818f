"""Effects, and the check of a user's graph, as sentences."""

import re
from collections.abc import Iterator
from typing import Any

from blanketbench.answers.answers import Answers
from blanketbench.words import counted, figure, listed, some

LIKELY_CAUSE, POSSIBLE_CAUSE, MOST_DRIVERS, MOST_EDITS = 0.9, 0.1, 7, 8
DOUBTED = "Allowing for hidden causes|n unmeasured cause"  # in a note
DISAGREEING = "The graphs disagree"
EDITS = {
    "missing": "Add {source} → {target}: the two are linked in a way that your graph denies",
    "reversed": "Turn {source} → {target} round: the data fit the other direction better",
    "unsupported": "Consider dropping {source} → {target}: these rows show no sign of it",
}


def outcome_headline(answers: Answers) -> str:
    assert answers.effects is not None
    (outcome, exposure, *_), effects = answers.question, answers.effects
    if exposure:
        own = effects[effects["cause"] == exposure]
        if own["note"].str.contains(DOUBTED).any():
            return (
                f"Allowing for hidden causes, the effect of {exposure} on {outcome} is unsettled."
            )
        if own["is_cause"].max() < POSSIBLE_CAUSE:
            return f"No sign that {exposure} affects {outcome}."
        if own["is_cause"].max() < LIKELY_CAUSE:
            return f"The data leave open whether {exposure} affects {outcome}."
        return f"{exposure} is likely a cause of {outcome}."
    sure = effects[(effects["is_cause"] >= LIKELY_CAUSE) & ~effects["note"].str.contains(DOUBTED)]
    if drivers := sure.loc[sure["cause"] != outcome, "cause"].unique().tolist():
        return f"Likely causes of {outcome}: {some(drivers)}."
    return f"No column is surely a cause of {outcome}."


def driver_lines(answers: Answers) -> list[str]:
    assert answers.effects is not None
    effects, exposure = answers.effects, answers.question.exposure
    shown = effects[(effects["is_cause"] >= POSSIBLE_CAUSE) & (effects["cause"] != exposure)]
    largest = shown["effect"].abs().groupby([shown["cause"], shown["lag"]], sort=False).idxmax()
    lines = [_effect(row) for row in shown.loc[largest].head(MOST_DRIVERS).itertuples()]
    if len(shown) > len(lines):
        lines.append(f"effects.tsv has {len(shown) - len(lines)} more.")
    return lines or ["No other column has a likely path to it."]


def exposure_lines(answers: Answers) -> Iterator[str]:
    assert answers.effects is not None and answers.roles
    for row in answers.effects[answers.effects["cause"] == answers.question.exposure].itertuples():
        is_one_set = row.is_cause >= POSSIBLE_CAUSE and DISAGREEING not in row.note
        adjusted = f" Adjusted for {row.adjust_for or 'nothing'}." if is_one_set else ""
        yield f"{_effect(row)}{adjusted} Unadjusted: {_interval(row, 'unadjusted')}."
        if answers.question.dag:
            is_known = row.dag_effect == row.dag_effect
            under = _interval(row, "dag_effect") if is_known else row.dag_adjust_for.strip("()")
            lacks = f", which leaves out {some(names)}" if (names := _left_out(answers)) else ""
            yield f"Under your own graph{lacks}: {under}."
    roles = answers.roles
    if roles.confounders or not roles.unsettled:
        yield f"Confounders: {some(roles.confounders) if roles.confounders else 'none found'}."
    if roles.unsettled:
        yield (
            f"The data leave open the role of {some(roles.unsettled)}. Adjust for what comes "
            f"before {answers.question.exposure}, and say so with --first or --tier."
        )
    if roles.mediators:
        yield f"Mediators, which carry it and are not to be adjusted for: {some(roles.mediators)}."
    if roles.colliders:
        yield f"Colliders, which bias it if they are adjusted for: {some(roles.colliders)}."


def edits(answers: Answers) -> list[str]:
    if answers.check is None:
        return []
    faults = answers.check[answers.check["finding"] != "supported"].to_dict("records")
    omissions = [
        f"Consider adding {name}: it may drive both {listed(driven)}."
        for name, driven in (answers.omitted or {}).items()
        if driven
    ]
    found = [f"{EDITS[own['finding']].format(**own)} ({_p(own['p_value'])})." for own in faults]
    return omissions + found


def _left_out(answers: Answers) -> list[str]:
    return [name for name, driven in (answers.omitted or {}).items() if driven]


def check_headline(answers: Answers) -> str:
    assert answers.check is not None
    counts = answers.check["finding"].value_counts()
    faults = [counted(counts[kind], f"{kind} edge") for kind in EDITS if kind in counts]
    if left_out := _left_out(answers):
        faults.insert(0, f"left out {some(left_out)}")
    if faults:
        return f"Your graph has {listed(faults)}."
    return (
        f"The data find no fault {'among the columns of' if answers.omitted else 'in'} your graph."
    )


def check_lines(answers: Answers) -> list[str]:
    lines = edits(answers)
    if len(lines) > MOST_EDITS:
        lines[MOST_EDITS:] = [f"check.tsv has {len(lines) - MOST_EDITS} more."]
    lines = lines or ["Other graphs may fit as well: these tests cannot settle every direction."]
    if answers.omitted:
        lines.append(f"Not in your graph, and so not tested: {some(list(answers.omitted))}.")
    return lines


def _effect(row: Any) -> str:
    when = f", {counted(row.lag, 'step')} earlier" if row.lag else ""
    size = f"{figure(row.effect)} ({figure(row.low)} to {figure(row.high)})"
    chance = f"{row.is_cause:.0%} likely a cause"
    if re.search(DOUBTED, row.note):
        chance += " if nothing is hidden"
    if row.is_cause < POSSIBLE_CAUSE:
        return f"{row.cause} ({row.contrast}{when}): no sign of an effect, {chance}."
    if "No effect" in row.note or DISAGREEING in row.note:  # a mean would be true of no graph
        return f"{row.cause} ({row.contrast}{when}), {chance}. {row.note}"
    return f"{row.cause} ({row.contrast}{when}): {size}, {chance}. {row.note}".strip()


def _interval(row: Any, name: str) -> str:
    effect, low, high = (figure(getattr(row, name + end)) for end in ("", "_low", "_high"))
    return f"{effect} ({low} to {high})"


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.2g}"
