"""Which graph structure learner to trust on your data, when nobody knows the true graph.

The names in `__all__` are the public interface; the submodules are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from blanketbench.analysis.effect import effect
    from blanketbench.analysis.evaluate import evaluate
    from blanketbench.analysis.learn import learn
    from blanketbench.analysis.load import load
    from blanketbench.analysis.mbr import mbr
    from blanketbench.analysis.study import Study
    from blanketbench.learners.k2ga.estimator import K2GA
    from blanketbench.measures.ranking import gini, ndcg, spearman

__all__ = [
    "K2GA",
    "Study",
    "effect",
    "evaluate",
    "gini",
    "learn",
    "load",
    "mbr",
    "ndcg",
    "spearman",
]

_HOMES = {
    "K2GA": "learners.k2ga.estimator",
    "Study": "analysis.study",
    "evaluate": "analysis.evaluate",
    "effect": "analysis.effect",
    "learn": "analysis.learn",
    "load": "analysis.load",
    "mbr": "analysis.mbr",
    **dict.fromkeys(["gini", "ndcg", "spearman"], "measures.ranking"),
}


def __getattr__(name: str) -> Any:
    # Lazy, so that a small job does not pay for importing numba and pandas.
    if name not in _HOMES:
        raise AttributeError(f"module 'blanketbench' has no attribute {name!r}")
    return getattr(import_module(f"blanketbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
