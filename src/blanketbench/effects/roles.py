"""What a graph says to adjust for. Graphs are networkx's, and nodes are columns' places."""

from collections.abc import Callable, Sequence

import networkx as nx

from blanketbench.effects.intervals import Estimate

NO_SET = "(unknown: no set of measured columns blocks its back doors)"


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
    back_doors = nx.restricted_view(dag, [], [(cause, node) for node in causal])
    is_valid = nx.is_d_separator(back_doors, cause, outcome, canonical)
    return tuple(sorted(canonical)) if is_valid else None


def under_users_graph(
    users: nx.DiGraph,
    cause: int,
    outcome: int,
    names: Sequence[str],
    estimate: Callable[[tuple[int, ...]], Estimate],
) -> dict[str, float | str]:
    """The `dag_` columns of an effect."""
    found, words = Estimate(), "(not in your graph)"
    if cause in users and not nx.has_path(users, cause, outcome):
        found, words = Estimate(0.0, 0.0, 0.0), ""
    elif cause in users:
        adjusted = measured_adjustment(users, cause, outcome, {*users} & {*range(len(names))})
        words = NO_SET if adjusted is None else ", ".join(names[place] for place in adjusted)
        found = found if adjusted is None else estimate(adjusted)
    return {**found.as_columns("dag_effect"), "dag_adjust_for": words}
