"""Effects in a panel: the same groups, seen in several periods."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from blanketbench.checks.warning import TableWarning
from blanketbench.core.case import AllRows
from blanketbench.core.table import Origin, Scale, varies_within
from blanketbench.effects.sample import Sample

# With fewer waves, holding the outcome's past fixed would bias more than it mends (Nickell, 1981).
AMPLE_WAVES = 15


def is_short(sample: Sample) -> bool:
    groups = sample.dependence.groups
    return groups is not None and len(groups) < AMPLE_WAVES * len(np.unique(groups))


def distributed_lag(
    sample: Sample, cause: int, adjusted: Sequence[int], lag: int
) -> tuple[int, tuple[int, ...]]:
    """The cause so many steps earlier, and what to hold fixed: what came before it then, and the
    cause at every other step. Left out, those would bias each other through the group's mean."""
    origins = sample.table.origins
    places = {origin: place for place, origin in enumerate(origins) if origin.name}
    name, outcome = origins[cause].name, origins[sample.leading[0]].name
    held = {place for place in adjusted if not origins[place].name}
    for earlier, its_lag in (origins[place] for place in adjusted):
        if not (earlier == outcome and is_short(sample)):
            held.add(places.get(Origin(earlier, its_lag + lag), cause))
    held |= {place for origin, place in places.items() if origin.name == name}
    return places[Origin(name, lag)], tuple(sorted(held - {places[Origin(name, lag)]}))


def as_exposure_allows(rows: AllRows, exposure: str) -> tuple[AllRows, str]:
    """The rows without the fixed effects that would absorb the exposure, and a note if any go."""
    ties, column = rows.dependence, rows.table.column(exposure)
    if varies_within(column, ties.fixed_effects):
        return rows, ""
    if varies_within(column, ties.groups):
        note = "It is the same for all in each period, so the periods' shocks are not held fixed."
        return rows._replace(dependence=ties._replace(periods=None)), note
    between = ties._replace(groups=None, periods=None, steps=None)
    note = "It is fixed for each group, so groups are compared with each other."
    return without_past(rows)._replace(dependence=between), note


def without_past(rows: AllRows) -> AllRows:
    return rows._replace(table=rows.table.present)


def staggered_warnings(sample: Sample, cause: int) -> list[TableWarning]:
    column, ties = sample.table.columns[cause], sample.dependence
    if ties.periods is None or column.scale != Scale.BINARY:
        return []
    cells = {
        "group": ties.groups,
        "period": ties.periods,
        "is_on": column.values == column.levels[-1],
    }
    panel = pd.DataFrame(cells)[~column.gaps].sort_values("period")
    changes = panel["is_on"].astype(int).groupby(panel["group"]).diff()
    if (changes < 0).any() or panel["period"][changes > 0].nunique() < 2:
        return []
    message = (
        f"Groups take up {column.name!r} at different times, and keep it. Fixed effects then also "
        "compare late takers with early ones, and mislead if the effect changes with time "
        "(Goodman-Bacon, 2021). Check it with an estimator for staggered adoption."
    )
    return [TableWarning("design", [column.name], message)]
