"""What a graph says to adjust for. Graphs are networkx's, and nodes are columns' places."""

from itertools import permutations
from typing import NamedTuple

import networkx as nx


class Door(NamedTuple):
    mediator: int
    adjusted_into: tuple[int, ...]  # for the cause's effect on it
    adjusted_out_of: tuple[int, ...]  # for its effect on the outcome


class Route(NamedTuple):
    """Around a hidden confounder."""

    instrument: int | None = None
    doors: tuple[Door, ...] = ()

    @property
    def columns(self) -> list[int]:
        through = [column for m, into, out_of in self.doors for column in (m, *into, *out_of)]
        return through if self.instrument is None else [self.instrument]


class Identified(NamedTuple):
    adjusted: tuple[int, ...]
    route: Route


def best_adjustment(dag: nx.DiGraph, cause: int, causal: set[int]) -> tuple[int, ...]:
    """The valid set that leaves the least variance (Henckel, Perković and Maathuis, 2022).

    `causal` are the mediators and the outcome.
    """
    parents = {parent for node in causal for parent in dag.pred[node]}
    return tuple(sorted(parents - causal - {cause}))


def measured_adjustment(
    dag: nx.DiGraph, cause: int, outcome: int, measured: set[int]
) -> tuple[int, ...] | None:
    """None if no set of measured nodes is valid (Perković et al., 2018)."""
    causal = nx.descendants(dag, cause) & (nx.ancestors(dag, outcome) | {outcome})
    if measured.issuperset(best := best_adjustment(dag, cause, causal)):
        return best
    ancestors = nx.ancestors(dag, cause) | nx.ancestors(dag, outcome)
    forbidden = causal.union(*(nx.descendants(dag, node) for node in causal))
    canonical = (ancestors & measured) - forbidden - {cause}
    return tuple(sorted(canonical)) if is_valid_adjustment(dag, cause, outcome, canonical) else None


def is_valid_adjustment(dag: nx.DiGraph, cause: int, outcome: int, held: set[int]) -> bool:
    """Of a set that holds no mediator, nor any effect of one."""
    causal = nx.descendants(dag, cause) & (nx.ancestors(dag, outcome) | {outcome})
    back_doors = nx.restricted_view(dag, [], [(cause, node) for node in causal])
    return nx.is_d_separator(back_doors, cause, outcome, held)


def identify(dag: nx.DiGraph, cause: int, outcome: int, measured: set[int]) -> Identified | None:
    """By adjustment if that will do, or else by a front door, or else by an instrument."""
    if (adjusted := measured_adjustment(dag, cause, outcome, measured)) is not None:
        return Identified(adjusted, Route())
    return _front_door(dag, cause, outcome, measured) or _instrument(dag, cause, outcome, measured)


def _front_door(dag: nx.DiGraph, cause: int, outcome: int, measured: set[int]) -> Identified | None:
    """Measured mediators, side by side, that carry the whole effect (Pearl, 1995)."""
    between = nx.descendants(dag, cause) & nx.ancestors(dag, outcome)
    for doors in [*([node] for node in sorted(between)), sorted(between & set(dag[cause]))]:
        is_whole = not nx.has_path(nx.restricted_view(dag, doors, []), cause, outcome)
        in_a_row = any(nx.has_path(dag, *pair) for pair in permutations(doors, 2))
        if is_whole and not in_a_row and measured.issuperset(doors):
            sets = [
                (
                    measured_adjustment(dag, cause, door, measured),
                    measured_adjustment(dag, door, outcome, measured),
                )
                for door in doors
            ]
            steps = [
                Door(door, into, out_of)
                for door, (into, out_of) in zip(doors, sets, strict=True)
                if into is not None and out_of is not None
            ]
            if len(steps) == len(doors):
                return Identified((), Route(doors=tuple(steps)))
    return None


def _instrument(dag: nx.DiGraph, cause: int, outcome: int, measured: set[int]) -> Identified | None:
    """It is tied to the cause, and to the outcome only through it (Brito and Pearl, 2002)."""
    earlier = measured - nx.descendants(dag, cause) - {cause}
    without_effect = nx.restricted_view(dag, [], list(dag.out_edges(cause)))
    for column in sorted(earlier, key=lambda node: (not dag.has_edge(node, cause), node)):
        held = nx.find_minimal_d_separator(
            without_effect, column, outcome, restricted=earlier - {column}
        )
        if held is not None and not nx.is_d_separator(dag, column, cause, held):
            return Identified(tuple(sorted(held)), Route(instrument=column))
    return None
