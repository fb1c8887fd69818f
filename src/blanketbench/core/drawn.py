"""A graph as it was written down, before its names are matched to a table's columns."""

from collections.abc import Sequence
from typing import NamedTuple

_BACKWARD = {"<-", "<--", "←"}
_FORWARD = {"->", "-->", "→", "=>"}
_CONFOUNDED = {"<->", "<-->", "↔"}


class Stated(NamedTuple):
    source: str
    target: str
    kind: str = "->"  # or "--" if it has no direction, or "<->" if something unmeasured makes it
    place: str = ""  # in the file


class Drawn(NamedTuple):
    edges: Sequence[Stated]
    nodes: Sequence[str] = ()  # it may leave out those that an edge names
    unmeasured: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        ends = (name for edge in self.edges for name in (edge.source, edge.target))
        return list(dict.fromkeys([*self.nodes, *ends]))


def between_marks(left: str, marks: tuple[str, str], right: str, place: str) -> Stated:
    """Each mark is `tail`, `arrow`, or something that leaves the direction open."""
    arrows = {("tail", "arrow"): "->", ("arrow", "tail"): "<-", ("arrow", "arrow"): "<->"}
    return stated(left, arrows.get(marks, "--"), right, place)


def stated(left: str, arrow: str, right: str, place: str) -> Stated:
    """Any other mark, such as a PAG's circle, leaves the direction open."""
    if arrow in _BACKWARD:
        return Stated(right, left, "->", place)
    kind = "->" if arrow in _FORWARD else "<->" if arrow in _CONFOUNDED else "--"
    return Stated(left, right, kind, place)
