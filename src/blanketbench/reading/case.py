"""A user's truth and knowledge, checked against the table before learners are compared."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

from blanketbench.core.errors import InputError
from blanketbench.core.graph import Graph, has_cycle
from blanketbench.core.knowledge import Knowledge
from blanketbench.reading.graphs.binding import read_graph
from blanketbench.reading.names import Names, column_named

FLAGS = {"required": "--require", "forbidden": "--forbid", "tiers": "--tier"}
LISTS = ("first", "last", "inputs")  # of columns; the other kinds are lists of lists


def read_truth(source: Any, names: Names) -> tuple[Graph, list[str]]:
    """An edge that an unmeasured cause makes counts as a link with no direction."""
    drawn, notes = read_graph(source, names, "--truth", allow_unmeasured=False)
    place, matrix = (
        {name: n for n, name in enumerate(names.used)},
        np.zeros([len(names.used)] * 2, bool),
    )
    used = [edge for edge in drawn.edges if edge.source in place and edge.target in place]
    for edge in used:
        matrix[place[edge.source], place[edge.target]] = True
        matrix[place[edge.target], place[edge.source]] |= edge.kind != "->"
    if unused := len(drawn.edges) - len(used):
        notes.append(f"{unused} of those edges touch a column that is set aside or unmeasured.")
    return Graph.from_matrix(names.used, matrix), notes


def read_knowledge(
    given: Mapping[str, Sequence[Any]], names: Names, ignored: Sequence[str] = ()
) -> Knowledge:
    """The names as the table spells them. Tiers and lists lose those that are `ignored`."""
    spelt: dict[str, Any] = {}
    for kind, stated in given.items():
        flag, is_edge = FLAGS.get(kind, f"--{kind}"), kind in ("required", "forbidden")
        groups = []
        for group in [stated] if kind in LISTS else stated:
            if isinstance(group, str) or (is_edge and len(group) != 2):
                shape = "(from, to) pairs" if is_edge else "lists of columns"
                raise InputError(f"{flag}: give a list of {shape}, not {group!r}")
            columns = [column_named(str(name), names.columns, flag) for name in group]
            groups.append([name for name in columns if is_edge or name not in ignored])
        spelt[kind] = groups[0] if kind in LISTS else groups
    knowledge = Knowledge(**spelt)
    check_knowledge(knowledge, names.used)
    return knowledge


def check_knowledge(knowledge: Knowledge, names: list[str]) -> None:
    for name in knowledge.names:
        if name not in names:
            raise InputError(
                f"the knowledge names {name!r}, which is not a column in use; "
                "`blanketbench inspect` shows their names and kinds"
            )
    tiered = [name for tier in knowledge.tiers for name in set(tier)]
    if twice := sorted(name for name in tiered if tiered.count(name) > 1):
        raise InputError(f"{twice[0]!r} is in two tiers: keep it in one")
    if both := [name for name in knowledge.first if name in knowledge.last]:
        raise InputError(f"{both[0]!r} is both first and last: keep it in one")
    if both := [name for name in knowledge.inputs if name in knowledge.last]:
        raise InputError(f"{both[0]!r} is both an input and last: keep it in one")
    for earlier, later in combinations(knowledge.tiers, 2):
        for one, other in product(earlier, later):
            is_early = other in knowledge.first and one not in knowledge.first
            if is_early or (one in knowledge.last and other not in knowledge.last):
                said = (
                    f"--first puts {other!r} before" if is_early else f"--last puts {one!r} after"
                )
                raise InputError(f"--tier puts {one!r} before {other!r}, but {said} it: drop one")
    permitted, required = knowledge.matrices(names)
    if has_cycle(required) or (required & required.T).any():
        raise InputError("the required edges form a cycle: drop one")
    if (required & ~permitted).any():
        parent, child = np.argwhere(required & ~permitted)[0]
        raise InputError(
            f"the edge {names[parent]!r} to {names[child]!r} is required, but is also forbidden "
            "or points into an earlier tier, into --first or --inputs, or out of --last"
        )
