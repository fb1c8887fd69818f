"""An outcome's blanket, ranking and curves, and a what-if, as sentences."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from blanketbench.core.words import listed, rounded, some
from blanketbench.report.findings import Answers

MOST_LINES = 7


def members(answers: Answers) -> pd.DataFrame:
    """Those that are more likely in the blanket than not, the most relevant first."""
    assert answers.blanket is not None and answers.ranking is not None
    joined = answers.blanket.query("probability > 0.5").merge(answers.ranking, "left", "column")
    return joined.sort_values("rank", kind="stable")


def blanket_headline(answers: Answers) -> str:
    outcome, names = answers.question.outcome, members(answers)["column"].tolist()
    return f"What predicts {outcome}: {some(names)}."


def blanket_lines(answers: Answers) -> Iterator[str]:
    assert answers.associations is not None
    found = members(answers)
    for row in found.head(MOST_LINES).itertuples():
        facts = [f"in the Markov blanket with probability {row.probability:.0%}"]
        facts += [f"as a {row.role}"] * bool(row.role)
        facts += [f"permutation importance {row.relevance:.2f}"] * bool(np.isfinite(row.relevance))
        curve = answers.associations[answers.associations["column"] == row.column]
        yield f"{row.column}: {', '.join(facts)}. {_course(curve, answers)}".strip()
    if len(found) > MOST_LINES:
        yield f"blanket.tsv has {len(found) - MOST_LINES} more."


def _course(curve: pd.DataFrame, answers: Answers) -> str:
    if curve["mean"].isna().all():
        return "".join(curve["note"])
    curve = curve.reset_index()
    ends = curve.loc[list(dict.fromkeys([curve["mean"].idxmin(), curve["mean"].idxmax()]))]
    means = rounded(ends["mean"].tolist(), (curve["high"] - curve["low"]).max(), "")
    if len(ends) < 2:  # its other levels were too rare to share
        return ""
    lowest, highest = ends["at"]
    return (
        f"The mean of {answers.question.outcome} is lowest at {lowest} ({means[0]}), and highest "
        f"at {highest} ({means[1]})."
    )


def what_if_headline(answers: Answers) -> str:
    settings = listed([f"{name} = {value}" for name, value in answers.question.set.items()])
    if answers.what_if is None or answers.what_if.empty:
        return f"With {settings}: no estimate."
    asked = _in_headline(answers)
    return f"With {settings}, the {_change(asked.iloc[0])}" if len(asked) else f"With {settings}."


def _in_headline(answers: Answers) -> pd.DataFrame:
    assert answers.what_if is not None
    return answers.what_if[answers.what_if["column"] == answers.question.outcome].tail(1)


def what_if_lines(answers: Answers) -> list[str]:
    assert answers.what_if is not None
    if answers.what_if.empty:
        return [answers.open_question]
    others = answers.what_if.drop(_in_headline(answers).index)
    others = others[~others["column"].isin(answers.question.set)]
    lines = [
        f"The {_change(row)}"
        for _, row in others[~others["before"].between(others["low"], others["high"])].iterrows()
    ]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"what-if.tsv has {len(lines) - MOST_LINES} more."]
    return lines or ["No other column's mean would change clearly."]


def _change(row: pd.Series) -> str:
    what = (
        f"share of {row['column']} = {row['level']}" if row["level"] else f"mean of {row['column']}"
    )
    figures = row[["before", "after", "low", "high"]].tolist()
    before, after, low, high = rounded(figures, row["high"] - row["low"], "")
    return f"{what} would be {after} (95% interval {low} to {high}), in place of {before}."
