"""Effects in a panel: the same groups, seen in several periods."""

from collections.abc import Sequence

import numpy as np

from blanketbench.core.case import Dependence
from blanketbench.core.table import Origin
from blanketbench.effects.sample import Sample

# With fewer waves, holding the outcome's past fixed would bias more than it mends (Nickell, 1981).
AMPLE_WAVES = 15


def is_short(ties: Dependence) -> bool:
    groups = ties.groups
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
        if not (earlier == outcome and is_short(sample.dependence)):
            held.add(places.get(Origin(earlier, its_lag + lag), cause))
    held |= {place for origin, place in places.items() if origin.name == name}
    return places[Origin(name, lag)], tuple(sorted(held - {places[Origin(name, lag)]}))
