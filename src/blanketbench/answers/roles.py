"""What to adjust for, and what not to. Graphs are networkx's, and nodes are columns' places."""

import networkx as nx

from blanketbench.answers.answers import Roles


def on_causal_paths(dag: nx.DiGraph, cause: int, outcome: int) -> set[int]:
    """The mediators and the outcome, or nothing if no directed path leads there."""
    return nx.descendants(dag, cause) & (nx.ancestors(dag, outcome) | {outcome})


def best_adjustment(dag: nx.DiGraph, cause: int, causal: set[int]) -> tuple[int, ...]:
    """The valid set that leaves the least variance (Henckel, Perković and Maathuis, 2022)."""
    parents = {parent for node in causal for parent in dag.pred[node]}
    return tuple(sorted(parents - causal - {cause}))


def measured_adjustment(
    dag: nx.DiGraph, cause: int, outcome: int, measured: set[int]
) -> tuple[int, ...] | None:
    """None if no set of measured nodes is valid (Perković et al., 2018)."""
    causal = on_causal_paths(dag, cause, outcome)
    if measured.issuperset(best := best_adjustment(dag, cause, causal)):
        return best
    ancestors = nx.ancestors(dag, cause) | nx.ancestors(dag, outcome)
    canonical = (ancestors & measured) - _forbidden(dag, causal) - {cause}
    is_valid = nx.is_d_separator(_back_doors(dag, cause, causal), cause, outcome, canonical)
    return tuple(sorted(canonical)) if is_valid else None


def roles_between(dag: nx.DiGraph, cause: int, outcome: int, names: list[str]) -> Roles:
    causal = on_causal_paths(dag, cause, outcome)
    back_doors = _back_doors(dag, cause, causal)
    confounders = nx.ancestors(dag, cause) & nx.ancestors(
        nx.restricted_view(dag, [cause], []), outcome
    )
    confounders -= nx.descendants(dag, outcome)
    colliders = _forbidden(dag, causal) - causal
    if nx.is_d_separator(back_doors, cause, outcome, confounders):
        for other in set(dag) - confounders - causal - {cause, outcome}:
            if not nx.is_d_separator(back_doors, cause, outcome, confounders | {other}):
                colliders.add(other)
    groups = (confounders, causal - {outcome}, colliders)
    return Roles(*([names[node] for node in sorted(group)] for group in groups))


def _forbidden(dag: nx.DiGraph, causal: set[int]) -> set[int]:
    return causal.union(*(nx.descendants(dag, node) for node in causal))


def _back_doors(dag: nx.DiGraph, cause: int, causal: set[int]) -> nx.DiGraph:
    graph = dag.copy()
    graph.remove_edges_from((cause, node) for node in causal)
    return graph
