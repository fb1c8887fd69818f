"""The causes of an outcome, and the check of a user's graph, as sentences."""

from typing import Any

import pandas as pd

from blanketbench.checks.warning import flag
from blanketbench.core.words import counted, listed, some
from blanketbench.effects.results import DIFFERS, NO_PATH, Caveat
from blanketbench.report.exposure_words import conventional_line, size
from blanketbench.report.findings import Answers

LIKELY_CAUSE, MOST_DRIVERS, MOST_EDITS = 0.9, 7, 8
BESIDE_EXPOSURE = 3
EDITS = {
    "forbidden": (
        "Settle {source} → {target}: it goes against the order or the forbidden edges that you gave"
    ),
    "missing": "Add {source} → {target}: your graph implies an independence that the data reject",
    "reversed": "Turn {source} → {target} round: the data fit the other direction better",
    "unsupported": "Consider dropping {source} → {target}: these rows show no sign of it",
}


def outcome_headline(answers: Answers) -> str:
    assert answers.effects is not None
    outcome, effects = answers.question.outcome, answers.effects
    sure = effects[(effects["is_cause"] >= LIKELY_CAUSE) & (effects["caveat"] != Caveat.HIDDEN)]
    if drivers := sure.loc[sure["cause"] != outcome, "cause"].unique().tolist():
        return f"Likely causes of {outcome}: {some(drivers)}."
    return f"No column is clearly a cause of {outcome}."


def driver_lines(answers: Answers, undirected: list[str]) -> list[str]:
    """`undirected` are the outcome's open links. Beside an exposure, there are fewer lines."""
    assert answers.effects is not None
    effects, exposure = answers.effects, answers.question.exposure
    others = effects[effects["cause"] != exposure]
    has_figure, is_withheld = others["effect"].notna(), others["caveat"] == Caveat.DESIGN
    shown = others[has_figure & (others["method"] != NO_PATH)]
    shown = shown[(shown["is_cause"] > 1 - LIKELY_CAUSE) | (shown["low"] * shown["high"] > 0)]
    largest = shown["effect"].abs().groupby([shown["cause"], shown["lag"]], sort=False).idxmax()
    rows, follows = shown.loc[largest], others[others["caveat"] == Caveat.FOLLOWS]
    causes = rows.head(BESIDE_EXPOSURE if exposure else MOST_DRIVERS)
    lines = [_effect(row, answers) for row in causes.itertuples()]
    linked = list(dict.fromkeys([*undirected, *follows["cause"]]))
    last = f"If they came first, say so with {flag('last', answers.question.outcome or '')}."
    if undirected:
        lines.insert(0, f"Adjacent, with the direction not settled: {some(linked)}. {last}")
    elif linked:
        lines.insert(0, f"In the graphs these are its effects: {some(linked)}. {last}")
    if more := len(rows) - len(causes):
        lines.append(f"effects.tsv has {more} more.")
    unsettled = others[~has_figure & ~is_withheld].drop(follows.index, errors="ignore")
    if len(unsettled):
        names, first = unsettled["cause"].unique().tolist(), unsettled.iloc[0]
        is_asked = first["cause"] in linked
        question = (
            "" if is_asked else f" For {first['cause']}:" * (len(names) > 1) + f" {first['note']}"
        )
        if question and first["caveat"] == Caveat.CASES and len(names) > 1:
            question += " If they are all set from outside, list them after --inputs."
        lines.append(f"No estimate for {some(names)}.{question}")
    for note, causes in others[is_withheld].groupby("note", sort=False)["cause"]:
        lines.append(f"No estimate for {some(causes.unique().tolist())}. {note}")
    return lines or ["No other column has a likely path to it."]


def edits(answers: Answers) -> list[str]:
    if answers.check is None:
        return []
    faults = answers.check[answers.check["finding"] != "supported"].to_dict("records")
    omissions = [
        f"Consider adding {name}: it may drive both {listed(answers.omitted[name])}."
        for name in answers.left_out
    ]
    found = [f"{EDITS[fault['finding']].format(**fault)}{_evidence(fault)}." for fault in faults]
    return omissions + found


def check_headline(answers: Answers) -> str:
    assert answers.check is not None
    counts = answers.check["finding"].value_counts()
    faults = [counted(counts[kind], f"{kind} edge") for kind in EDITS if kind in counts]
    if left_out := answers.left_out:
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


def _effect(row: Any, answers: Answers) -> str:
    when = f", {counted(row.lag, 'step')} earlier" if row.lag else ""
    chance = f"a cause with probability {row.is_cause:.0%}"
    chance += " if nothing is hidden" if row.caveat == Caveat.HIDDEN else ""
    said = f"{row.cause} ({row.contrast}{when}): {size(row)}, {chance}."
    if DIFFERS in row.note:
        said += f" {conventional_line(row, answers)}"
    return f"{said} {row.note}".strip()


def _evidence(fault: dict[str, Any]) -> str:
    if fault["finding"] == "forbidden":
        return ""
    if pd.notna(odds := fault["bayes_factor"]):
        return f" (a Bayes factor of {odds:.0f})" if odds < 1000 else " (a Bayes factor over 1,000)"
    return " (p < 0.001)" if fault["p_value"] < 0.001 else f" (p = {fault['p_value']:.2g})"
