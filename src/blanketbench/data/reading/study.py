"""A table, with the checks that it and the user's edges must pass before learners are compared."""

from typing import Any

import numpy as np

from blanketbench.data.graphs import has_cycle
from blanketbench.data.knowledge import Knowledge
from blanketbench.data.reading.edges import read_truth
from blanketbench.data.reading.options import Reading
from blanketbench.data.reading.table import Table, read_table
from blanketbench.errors import InputError

FEWEST_ROWS = 10


def read_study(
    source: str, reading: Reading, truth: str | None, knowledge: dict[str, Any]
) -> tuple[Table, np.ndarray | None]:
    table = read_table(source, reading)
    if (rows := table.codes.shape[1]) < FEWEST_ROWS:
        raise InputError(f"comparing learners needs {FEWEST_ROWS} rows, and the table has {rows}")
    check_knowledge(Knowledge(**knowledge), table.names)
    if truth is None:
        return table, None
    graph, notes = read_truth(truth, table)
    if has_cycle(graph):
        raise InputError("--truth: its directed edges form a cycle; list one of them both ways")
    return table._replace(notes=table.notes + notes), graph


def check_knowledge(knowledge: Knowledge, names: list[str]) -> None:
    for name in (name for kind in knowledge for group in kind for name in group):
        if name not in names:
            raise InputError(
                f"the knowledge names {name!r}, which is not a column in use; "
                "`blanketbench inspect` shows their names and kinds"
            )
    tiered = [name for tier in knowledge.tiers for name in set(tier)]
    if twice := sorted(name for name in tiered if tiered.count(name) > 1):
        raise InputError(f"{twice[0]!r} is in two tiers: keep it in one")
    permitted, required = knowledge.matrices(names)
    if has_cycle(required) or (required & required.T).any():
        raise InputError("the required edges form a cycle: drop one")
    if (required & ~permitted).any():
        parent, child = np.argwhere(required & ~permitted)[0]
        raise InputError(
            f"the edge {names[parent]!r} to {names[child]!r} is required, but is also forbidden "
            "or points into an earlier tier"
        )
