"""A paragraph for each of Holness's open questions, from the `questions` study's tables."""

from pathlib import Path

import pandas as pd

from blanketbench.core.tsv import read_tsv
from blanketbench.studies.shared.claim import Finding, signed

TABLES = ("correlation", "distances", "learners")


def findings(folder: Path) -> dict[str, Finding]:
    return answers({name: read_tsv(folder / f"{name}.tsv") for name in TABLES})


def answers(tables: dict[str, pd.DataFrame]) -> dict[str, Finding]:
    questions = {
        "correlation": (
            "How does correlation between a probe's parents change retrieval?",
            _dependence,
        ),
        "distances": ("Do other distances between blankets retrieve better?", _distances),
        "learners": ("Can MBR compare different learners?", _learners),
    }
    return {
        question: Finding(None, " ".join(map(answer, _by_dataset(tables[name]))))
        for name, (question, answer) in questions.items()
    }


def _by_dataset(table: pd.DataFrame) -> list[pd.DataFrame]:
    return [rows for _, rows in table.groupby("dataset", sort=False)]


def _dependence(bands: pd.DataFrame) -> str:
    least, most = bands.iloc[0], bands.iloc[-1]
    is_clear = (
        most.retrieved_high < least.retrieved_low or most.retrieved_low > least.retrieved_high
    )
    return (
        f"On {least.dataset}, as Cramér's V goes from {least.dependence:.2f} to "
        f"{most.dependence:.2f}, the chance of retrieval goes from {least.retrieved:.2f} to "
        f"{most.retrieved:.2f}{'' if is_clear else ', which may be chance'}, and the share of the "
        f"parents found from {least.recall:.2f} to {most.recall:.2f}."
    )


def _distances(rows: pd.DataFrame) -> str:
    usual = rows.iloc[0]
    changes = ", ".join(
        f"{row.distance} {signed(row.less_first, row.less_first_low, row.less_first_high)}"
        for row in rows[1:].itertuples()
    )
    return f"On {usual.dataset} the {usual.distance} has an area of {usual.auc:.2f}; {changes}."


def _learners(rows: pd.DataFrame) -> str:
    best, worst = (rows.loc[place] for place in (rows["auc"].idxmax(), rows["auc"].idxmin()))
    apart = (rows["less_first_low"] * rows["less_first_high"] > 0).sum()
    return (
        f"On {best.dataset} the area runs from {worst.auc:.2f} ({worst.learner}) to {best.auc:.2f} "
        f"({best.learner}), and {apart} of {len(rows) - 1} learners differ clearly from "
        f"{rows['learner'].iloc[0]}."
    )
