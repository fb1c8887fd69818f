"""The comparison's outcome in plain words, for the report and the terminal."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

SURE = 0.9


def verdict(
    scores: pd.DataFrame,
    controls: list[str],
    beats_empty: bool,
    confidences: np.ndarray,
    rankers: pd.DataFrame,
) -> list[str]:
    """The headline comes first. `confidences` is NaN for an edge that the user required."""
    best = scores[scores["recommended"]].iloc[0]
    tied = scores.loc[scores["tied"], "learner"].tolist()
    if scores.loc[scores["status"] == "ok", "learner"].isin(controls).all():
        lines = [
            "No learner gave a result.",
            "Only controls ran, which ignore the data, so this says nothing about your table.",
        ]
    elif beats_empty:
        lines = [f"Use {best['learner']}."]
        if tied:
            level = _listed([best["learner"], *tied])
            lines.append(f"These cannot be told apart on this table: {level}.")
        elif (scores["status"] == "ok").sum() > 2:
            lines.append("Its graph matches the plausible ones better than any other learner's.")
        sure, required = (confidences >= SURE).sum(), np.isnan(confidences).sum()
        lines.append(
            f"The consensus graph, usually at least as good as any one learner's, has "
            f"{_counted(len(confidences), 'edge')}; {sure} with a confidence of {SURE:.0%} or more"
            + (f", and {required} that you required." if required else ".")
        )
    else:
        lines = [
            "On this table, nothing beats the empty graph.",
            "No learner predicts held-out rows clearly better than a graph with no edges. The "
            "columns may be independent, or the rows too few to tell. Do not act on any edge here.",
        ]
    if len(rankers):
        level_rankers = rankers.loc[rankers["tied"], "ranker"].tolist()[1:]
        also = f", level with {_listed(level_rankers)}" if level_rankers else ""
        lines.append(f"The best ranker of relevant variables is {rankers['ranker'][0]}{also}.")
    for row in scores[scores["status"] != "ok"].itertuples():
        lines.append(f"{row.learner} gave no result ({row.status}): {row.detail}")
    return lines


def _listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
