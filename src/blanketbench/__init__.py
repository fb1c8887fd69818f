"""Which graph structure learner to trust on your data, when nobody knows the true graph.

The names in `__all__` are the public interface; the submodules are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from blanketbench.evaluating import evaluate
    from blanketbench.learners.k2ga.estimator import K2GA
    from blanketbench.measures.ranking import gini, ndcg, spearman
    from blanketbench.probing import mbr
    from blanketbench.study import Study

__all__ = ["K2GA", "Study", "evaluate", "gini", "mbr", "ndcg", "spearman"]

_HOMES = {
    "K2GA": "learners.k2ga.estimator",
    "Study": "study",
    "evaluate": "evaluating",
    "mbr": "probing",
    **dict.fromkeys(["gini", "ndcg", "spearman"], "measures.ranking"),
}


def __getattr__(name: str) -> Any:
    # Lazy, so that a small job does not pay for importing numba and pandas.
    if name not in _HOMES:
        raise AttributeError(f"module 'blanketbench' has no attribute {name!r}")
    return getattr(import_module(f"blanketbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
