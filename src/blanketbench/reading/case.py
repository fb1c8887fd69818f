"""A user's table, truth and knowledge, checked against each other before learners are compared."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from blanketbench.errors import InputError
from blanketbench.graph import Graph, has_cycle
from blanketbench.knowledge import Knowledge
from blanketbench.reading.edges import read_graph
from blanketbench.reading.names import column_named
from blanketbench.reading.tables import ReadTable
from blanketbench.seeds import derive_rng
from blanketbench.table import Table

FEWEST_ROWS = 10
FLAGS = {"required": "--require", "forbidden": "--forbid", "tiers": "--tier"}
LISTS = ("first", "last")  # of columns; the other kinds are lists of lists


def read_truth(source: Any, read: ReadTable) -> tuple[Graph, list[str]]:
    graph, notes = read_graph(source, read, "--truth")
    if has_cycle(graph.matrix):
        raise InputError("--truth: its directed edges form a cycle; list one of them both ways")
    return graph, notes


def read_knowledge(given: Mapping[str, Sequence[Any]], read: ReadTable) -> Knowledge:
    """The names as the table spells them."""
    columns = read.columns["column"].tolist()
    spelt: dict[str, Any] = {}
    for kind, groups in given.items():
        if kind in LISTS:
            spelt[kind] = [column_named(str(name), columns, f"--{kind}") for name in groups]
            continue
        for group in groups:
            if isinstance(group, str) or (kind != "tiers" and len(group) != 2):
                shape = "lists of columns" if kind == "tiers" else "(from, to) pairs"
                raise InputError(f"{FLAGS[kind]}: give a list of {shape}, not {group!r}")
        spelt[kind] = [[column_named(str(n), columns, FLAGS[kind]) for n in g] for g in groups]
    knowledge = Knowledge(**spelt)
    check_knowledge(knowledge, read.table.names)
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
    permitted, required = knowledge.matrices(names)
    if has_cycle(required) or (required & required.T).any():
        raise InputError("the required edges form a cycle: drop one")
    if (required & ~permitted).any():
        parent, child = np.argwhere(required & ~permitted)[0]
        raise InputError(
            f"the edge {names[parent]!r} to {names[child]!r} is required, but is also forbidden "
            "or points into an earlier tier, into --first or out of --last"
        )


def shuffled_sample(table: Table, rows: int, seed: int) -> Table:
    """The first few rows are then a random sample too, for whatever needs fewer.

    The rows of the binned view are shuffled among themselves, whatever others the table has.
    """
    if table.rows < FEWEST_ROWS:
        raise InputError(
            f"comparing learners needs {FEWEST_ROWS} rows, and the table has {table.rows}"
        )
    rng, binned = derive_rng(seed, "rows"), np.flatnonzero(table.bins.rows)
    order = binned[rng.permutation(len(binned))]
    others = rng.permutation(np.flatnonzero(~table.bins.rows))
    places = rng.integers(len(order) + 1, size=len(others))
    return table.take(np.insert(order, places, others)[:rows])
