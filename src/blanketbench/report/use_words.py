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
        facts = [f"{row.probability:.0%} likely in the Markov blanket"]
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
    ends = curve.loc[sorted({curve["mean"].idxmin(), curve["mean"].idxmax()})]
    means = rounded(ends["mean"].tolist(), (curve["high"] - curve["low"]).max(), "")
    if len(ends) < 2:  # its other levels were too rare to share
        return ""
    start, end = ends["at"]
    return (
        f"From {start} to {end}, the mean of {answers.question.outcome} goes from {means[0]} to "
        f"{means[1]}."
    )


def what_if_headline(answers: Answers) -> str:
    settings = listed([f"{name} = {value}" for name, value in answers.question.set.items()])
    moved = answers.what_if
    if moved is None or moved.empty:
        return f"With {settings}: no figure."
    asked = moved[moved["column"] == answers.question.outcome]
    return f"With {settings}: {_change(asked.iloc[-1])}" if len(asked) else f"With {settings}."


def what_if_lines(answers: Answers) -> list[str]:
    assert answers.what_if is not None
    if answers.what_if.empty:
        return [answers.open_question]
    others = answers.what_if[~answers.what_if["column"].isin(answers.question.set)]
    lines = [
        _change(row)
        for _, row in others[~others["before"].between(others["low"], others["high"])].iterrows()
    ]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"what-if.tsv has {len(lines) - MOST_LINES} more."]
    return lines or ["No other column's mean would change clearly."]


def _change(row: pd.Series) -> str:
    what = f"the share of {row['column']} = {row['level']}" if row["level"] else row["column"]
    figures = row[["before", "after", "low", "high"]].tolist()
    before, after, low, high = rounded(figures, row["high"] - row["low"], "")
    return f"{what} goes from {before} to {after} (95% interval {low} to {high})."
