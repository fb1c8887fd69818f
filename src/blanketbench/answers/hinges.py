"""What an effect hangs on, where the plausible graphs disagree, and which knowledge settles it."""

from collections import Counter
from collections.abc import Iterable, Sequence

import networkx as nx

from blanketbench.checks.warning import flag
from blanketbench.table import Table

Edge = tuple[int, int]


def telling_edge(
    chosen: Sequence[Iterable[Edge]], others: Sequence[nx.DiGraph], table: Table
) -> str | None:
    """The condition that best tells the chosen draws, given as edges, from the other draws."""
    among_chosen = Counter(edge for own in chosen for edge in own)
    among_others = Counter(edge for own in others for edge in own.edges)
    if not among_chosen:
        return None
    edge = max(
        among_chosen, key=lambda e: among_chosen[e] / len(chosen) - among_others[e] / len(others)
    )
    source, target = (table.names[end] for end in edge)
    if 2 * among_others[edge[::-1]] >= len(others) - among_others[edge]:
        return f"{source} comes before {target}; {flag('forbid', target, source)} says so"
    condition = f"the weak link from {source} to {target} is real"
    if edge[0] >= len(table.present.columns):
        return condition
    return f"{condition}; {flag('require', source, target)} says so"
