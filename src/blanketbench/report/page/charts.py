"""The axes of the page's small charts. The templates draw the marks."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from blanketbench.core.table import Scale
from blanketbench.report.findings import Findings

TICKS = 4


class Axis(NamedTuple):
    low: float
    high: float
    start: float  # where the low end is drawn
    end: float

    @classmethod
    def holding(cls, values: Iterable[float], start: float, end: float) -> "Axis":
        known = [value for value in values if math.isfinite(value)] or [0.0]
        return cls(
            min(known), max(known) if max(known) > min(known) else min(known) + 1, start, end
        )

    def __call__(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)  # it may be endless
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> dict[str, float]:
        """Round values, and where each is drawn."""
        rough = (self.high - self.low) / TICKS
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= 0.8 * rough)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return {f"{count * step:,.6g}": self(count * step) for count in counts}


def forest_rows(findings: Findings) -> list[dict[str, Any]]:
    """Each effect with its `bar`, which for a number is that of one standard deviation."""
    effects = findings.answers.effects
    if effects is None:
        return []
    spreads = {c.name: np.nanstd(c.values) for c in findings.case.learners_table.columns}
    scales = np.where(effects["contrast"] == "one unit", effects["cause"].map(spreads), 1)
    bars = (effects[["low", "effect", "high"]].to_numpy() * scales[:, None]).tolist()
    return [row | {"bar": bar} for row, bar in zip(effects.to_dict("records"), bars, strict=True)]


def association_curves(findings: Findings) -> list[tuple[str, list[dict], Axis | None]]:
    """Each member's name, its points, and its axis unless it has levels."""
    table, curves = findings.answers.associations, []
    for name, own in (
        [] if table is None else table.dropna(subset="mean").groupby("column", sort=False)
    ):
        column = findings.case.table.column(name)
        is_number = not column.labels and len(column.levels) > 2 and column.scale != Scale.NOMINAL
        axis = Axis.holding(own["at"].astype(float), 60, 400) if is_number else None
        curves.append((name, own.to_dict("records"), axis))
    return curves
