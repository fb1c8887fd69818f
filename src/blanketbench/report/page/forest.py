"""The effects as a forest plot, on one axis."""

from typing import Any

import numpy as np

from blanketbench.compare.findings import Findings

WIDTH, MARGIN = 220, 8


def forest_rows(findings: Findings) -> list[dict[str, Any]]:
    """Each effect with the places of its marks. A number's is drawn for one standard deviation."""
    effects = findings.answers.effects
    if effects is None:
        return []
    spreads = {own.name: np.nanstd(own.values) for own in findings.case.learners_table.columns}
    scales = np.where(effects["contrast"] == "one unit", effects["cause"].map(spreads), 1)
    marks = effects[["low", "effect", "high"]].to_numpy() * scales[:, None]
    least, most = min(marks.min(), 0), max(marks.max(), 0)
    stretch = (WIDTH - 2 * MARGIN) / (most - least or 1)
    places = MARGIN + (np.c_[marks, np.zeros(len(marks))] - least) * stretch
    keys = ("low_at", "effect_at", "high_at", "zero_at")
    return [
        row | dict(zip(keys, own.round(1).tolist(), strict=True))
        for row, own in zip(effects.to_dict("records"), places, strict=True)
    ]
