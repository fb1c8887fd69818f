"""A learned graph against the true one. Directions are those of the equivalence classes."""

import numpy as np

from blanketbench.core.case import Case
from blanketbench.core.equivalence import as_claimed
from blanketbench.core.graph import blankets, skeleton
from blanketbench.measures.adjustment import adjustment_distance


def f1(found: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Over the last two axes; 1 when both are empty."""
    both, sizes = (found & true).sum(axis=(-1, -2)), found.sum((-1, -2)) + true.sum((-1, -2))
    return np.where(sizes > 0, 2 * both / np.maximum(sizes, 1), 1.0)


def accuracy(graph: np.ndarray, truth: np.ndarray, as_drawn: bool = False) -> dict[str, float]:
    """Each measure, and its `_chance` level: its mean when the graph's names are shuffled.

    Shuffled, each found pair is true as often as any pair is, which is Petersen's hypergeometric
    negative control. SHD counts a missing, extra, reversed or half-directed edge as 1.
    """
    ours, theirs = _views(graph, as_drawn), _views(truth, as_drawn)
    pairs = len(graph) * (len(graph) - 1)
    result = {}
    for view in ("skeleton", "arrow", "blanket"):
        found, true = ours[view].sum(), theirs[view].sum()
        shared = {"": (ours[view] & theirs[view]).sum(), "_chance": found * true / pairs}
        for suffix, hits in shared.items():
            result[f"{view}_precision{suffix}"] = hits / found if found else np.nan
            result[f"{view}_recall{suffix}"] = hits / true if true else np.nan
            result[f"{view}_f1{suffix}"] = 2 * hits / (found + true) if found + true else 1.0
    marks = [views["marks"][~np.eye(len(graph), dtype=bool)] for views in (ours, theirs)]
    result["shd"] = (marks[0] != marks[1]).sum() / 2
    alike = np.bincount(marks[0], minlength=4) @ np.bincount(marks[1], minlength=4) / pairs
    result["shd_chance"] = (pairs - alike) / 2
    return result


def _views(graph: np.ndarray, as_drawn: bool) -> dict[str, np.ndarray]:
    cpdag = graph if as_drawn else as_claimed(graph)
    return {
        "skeleton": cpdag | cpdag.T,
        "arrow": cpdag & ~cpdag.T,
        "blanket": blankets(graph),
        "marks": cpdag + 2 * cpdag.T,
    }


def truth_scores(graph: np.ndarray, case: Case) -> dict[str, float]:
    """Nothing, without a truth. Experiments settle more than a class, so arrows count as drawn."""
    if not case.truth:
        return {}
    return accuracy(case.among_present(graph), case.truth.matrix, as_drawn=bool(case.table.given))


def case_scores(graph: np.ndarray | None, case: Case) -> dict[str, float]:
    """In a series, an experiment, or with hidden causes, arrows count as they are drawn."""
    truth, counted = counted_truth(case)
    found = None if graph is None else case.among_present(graph) & counted
    return benchmark_scores(found, truth, bool(case.table.given) or case.has_hidden)


def counted_truth(case: Case) -> tuple[np.ndarray, np.ndarray]:
    """The true edges, and the pairs that count. A series' link to its own past is too easy to."""
    assert case.truth
    origins = np.array([name for name, _ in case.table.origins])[: len(case.truth.names)]
    is_present = np.arange(len(origins)) < len(case.table.present.names)
    counted = (origins[:, None] != origins) & (is_present[:, None] | is_present)
    return case.truth.matrix & counted, counted


def benchmark_scores(
    graph: np.ndarray | None, truth: np.ndarray, as_drawn: bool = False
) -> dict[str, float]:
    """All are missing for a learner that gave no graph."""
    if graph is None:
        return dict.fromkeys(benchmark_scores(truth, truth, as_drawn), np.nan)
    scores = {
        name: value
        for name, value in accuracy(graph, truth, as_drawn).items()
        if "chance" not in name
    }
    found, drawn = np.triu(skeleton(graph)), accuracy(graph, truth, as_drawn=True)
    return scores | {
        "aid": np.nan if as_drawn else adjustment_distance(graph, truth),
        "true_edges": np.sum(found & skeleton(truth)),
        "false_edges": np.sum(found & ~skeleton(truth)),
        "dag_f1": drawn["arrow_f1"],
        "dag_shd": drawn["shd"],
    }
