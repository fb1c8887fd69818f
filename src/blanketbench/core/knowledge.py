"""What the user already knows about the graph."""

from collections.abc import Hashable, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from blanketbench.core.option import Option


class Given(NamedTuple):
    """A column that nothing in its row can cause: an earlier value, a part of the calendar, or
    whether an experiment set a column."""

    name: str
    origin: str = ""  # the column whose earlier value it is
    lag: int = 0
    target: str = ""  # the column that was set, in the rows where this is 1


class Knowledge(NamedTuple):
    """What you know."""

    required: Annotated[
        Sequence[Sequence[str]],
        Option("Require this edge", ("FROM", "TO"), nargs=2, flag="require", keyword="require"),
    ] = ()
    forbidden: Annotated[
        Sequence[Sequence[str]],
        Option(
            "Forbid this edge, in this direction only",
            ("FROM", "TO"),
            nargs=2,
            flag="forbid",
            keyword="forbid",
        ),
    ] = ()
    tiers: Annotated[
        Sequence[Sequence[str]],
        Option(
            "Tiers of columns, earliest first; no edge points into an earlier tier", flag="tier"
        ),
    ] = ()
    first: Annotated[
        Sequence[str], Option("No other column causes these, though they may cause each other")
    ] = ()
    last: Annotated[Sequence[str], Option("These cause no other column")] = ()
    inputs: Annotated[
        Sequence[str],
        Option("Exogenous columns: nothing causes them, not even each other"),
    ] = ()
    given: Sequence[Given] = ()  # the table's own; what is known of a column holds for its past

    @property
    def names(self) -> list[str]:
        groups = [*self.required, *self.forbidden, *self.tiers, self.first, self.last, self.inputs]
        return [name for group in groups for name in group]

    @property
    def earliest(self) -> list[str]:
        return [*self.inputs, *self.first, *(self.tiers[0] if self.tiers else ())]

    def matrices(self, names: Sequence[Hashable]) -> tuple[np.ndarray, np.ndarray]:
        """The permitted and the required edges, as `[parent, child]`."""
        index = {name: position for position, name in enumerate(names)}

        def among(chosen: Sequence[str]) -> np.ndarray:
            return np.isin(np.arange(len(names)), [index[name] for name in chosen])

        permitted = ~np.eye(len(names), dtype=bool)
        required = np.zeros_like(permitted)
        for parent, child in self.forbidden:
            permitted[index[parent], index[child]] = False
        earlier = among([])
        for tier in self.tiers:
            permitted[np.ix_(among(tier), earlier)] = False
            earlier |= among(tier)
        if len(self.tiers) == 1:  # it could say nothing else than that it precedes the rest
            permitted[np.ix_(~earlier & ~among([*self.first, *self.inputs]), earlier)] = False
        permitted[np.ix_(~among([*self.first, *self.inputs]), among(self.first))] = False
        permitted[np.ix_(among(self.last), ~among(self.last))] = False
        permitted[:, among(self.inputs)] = False
        for name, origin, _, target in self.given:
            permitted[index[name]] = permitted[index[origin]] | among([origin]) if origin else True
            if target:
                permitted[index[name]] = required[index[name]] = among([target])
        permitted[:, among([given_column.name for given_column in self.given])] = False
        for parent, child in self.required:
            required[index[parent], index[child]] = True
        return permitted, required
