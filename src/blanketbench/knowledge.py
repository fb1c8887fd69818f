"""What the user already knows about the graph."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np


class Knowledge(NamedTuple):
    required: Sequence[Sequence[str]] = ()  # (parent, child)
    forbidden: Sequence[Sequence[str]] = ()
    tiers: Sequence[Sequence[str]] = ()  # no edge points into an earlier tier

    def matrices(self, names: Sequence[Hashable]) -> tuple[np.ndarray, np.ndarray]:
        """The permitted and the required edges, as `[parent, child]`."""
        index = {name: position for position, name in enumerate(names)}
        permitted = ~np.eye(len(names), dtype=bool)
        required = np.zeros_like(permitted)
        for parent, child in self.forbidden:
            permitted[index[parent], index[child]] = False
        earlier: list[int] = []
        for tier in self.tiers:
            members = [index[name] for name in tier]
            permitted[np.ix_(members, earlier)] = False
            earlier += members
        for parent, child in self.required:
            required[index[parent], index[child]] = True
        return permitted, required
