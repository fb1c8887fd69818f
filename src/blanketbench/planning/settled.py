"""The causes of an outcome whose order is settled, each estimated as if it were the exposure."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np

from blanketbench.checks.warning import flag
from blanketbench.core.case import AllRows
from blanketbench.effects.question import Question
from blanketbench.effects.results import BY_GRAPHS, Caveat
from blanketbench.planning.exposure import answer_exposure

MOST_ESTIMATED = 20  # each takes seconds


def estimate_settled(
    effects: list[dict[str, Any]],
    rows: AllRows,
    question: Question,
    seed: int,
    dags: Sequence[nx.DiGraph],
) -> None:
    """It replaces the quick figures in `effects`, which have the plainest first."""
    settled = [row for row in effects if row["method"] == BY_GRAPHS and np.isfinite(row["effect"])]
    for number, name in enumerate(dict.fromkeys(row["cause"] for row in settled)):
        found = {}
        if number < MOST_ESTIMATED:
            asked = Question(question.outcome, name, horizon=question.horizon)
            named = answer_exposure(rows, asked, seed, dags).effects.query("lag == 0")
            found = {row["contrast"]: row for row in named.to_dict("records")}
        for row in (row for row in settled if row["cause"] == name):
            lacking = dict.fromkeys(("effect", "low", "high"), np.nan) | {"caveat": Caveat.CASES}
            own = found.get(
                row["contrast"], lacking | {"note": f"Ask with {flag('exposure', name)}."}
            )
            of_graphs = {key: row[key] for key in row if key.startswith(("is_", "dag_"))}
            row |= own | of_graphs | {"effect_if_cause": own["effect"]}
