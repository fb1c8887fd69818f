"""What to adjust for, and what not to. Graphs are networkx's, and nodes are columns' places."""

from collections import Counter, defaultdict

import networkx as nx

from blanketbench.answers.answers import Roles

SURE = 0.9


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


def roles_between(dags: list[nx.DiGraph], cause: int, outcome: int, names: list[str]) -> Roles:
    """A role is named only if nearly all the graphs agree on it. The first is a typical one."""
    confounding = Counter(node for dag in dags for node in _confounders(dag, cause, outcome))
    mediating = Counter(node for dag in dags for node in on_causal_paths(dag, cause, outcome))
    del mediating[outcome]
    confounders, mediators, possible = (
        {node for node, count in counts.items() if count >= share * len(dags)}
        for counts, share in [
            (confounding, SURE),
            (mediating, SURE),
            (confounding | mediating, 1 - SURE),
        ]
    )
    colliders = _colliders(dags[0], cause, outcome) - possible
    groups = (confounders, mediators, colliders, possible - confounders - mediators)
    return Roles(*([names[node] for node in sorted(group)] for group in groups))


def omitted_confounders(
    dags: list[nx.DiGraph], drawn: set[int], names: list[str]
) -> dict[str, list[str]]:
    """The columns outside a user's graph that may drive two of its nodes, and those nodes."""
    driven, counts = defaultdict[int, Counter[int]](Counter), Counter[int]()
    for dag in dags:
        from_outside = nx.DiGraph(edge for edge in dag.edges if edge[0] not in drawn)
        for column in set(from_outside) - drawn:
            below = {child: nx.descendants(from_outside, child) | {child} for child in dag[column]}
            reached = {frozenset(nodes & drawn) for nodes in below.values()} - {frozenset()}
            if len(reached) > 1:
                counts[column] += 1
                driven[column].update(sorted(frozenset().union(*reached)))
    return {
        names[column]: [names[node] for node, _ in driven[column].most_common(2)]
        for column, count in counts.most_common()
        if count >= (1 - SURE) * len(dags)
    }


def _confounders(dag: nx.DiGraph, cause: int, outcome: int) -> set[int]:
    not_through_it = nx.ancestors(nx.restricted_view(dag, [cause], []), outcome)
    return (nx.ancestors(dag, cause) & not_through_it) - nx.descendants(dag, outcome)


def _colliders(dag: nx.DiGraph, cause: int, outcome: int) -> set[int]:
    causal, confounders = on_causal_paths(dag, cause, outcome), _confounders(dag, cause, outcome)
    back_doors, colliders = _back_doors(dag, cause, causal), _forbidden(dag, causal) - causal
    if nx.is_d_separator(back_doors, cause, outcome, confounders):
        for other in set(dag) - confounders - causal - {cause, outcome}:
            if not nx.is_d_separator(back_doors, cause, outcome, confounders | {other}):
                colliders.add(other)
    return colliders


def _forbidden(dag: nx.DiGraph, causal: set[int]) -> set[int]:
    return causal.union(*(nx.descendants(dag, node) for node in causal))


def _back_doors(dag: nx.DiGraph, cause: int, causal: set[int]) -> nx.DiGraph:
    graph = dag.copy()
    graph.remove_edges_from((cause, node) for node in causal)
    return graph
