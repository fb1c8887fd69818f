"""Compile the kernels side by side on a machine's first run, each by one worker only."""

import numpy as np
import pandas as pd

from blanketbench.core.compiled import is_compiled
from blanketbench.core.knowledge import Knowledge
from blanketbench.learners.k2ga.estimator import K2GA
from blanketbench.learners.k2ga.search import kernel_for
from blanketbench.learners.orders.completion import complete_model
from blanketbench.learners.orders.moves import descend
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.learners.views import columns_of
from blanketbench.models.coding import code_columns
from blanketbench.models.family import FamilyModel
from blanketbench.models.kernels.category import fit_category
from blanketbench.models.kernels.number import fit_number
from blanketbench.posterior.sampling.dags import sweep_dags
from blanketbench.posterior.sampling.families import pack_families
from blanketbench.posterior.sampling.parent_sets import ParentSets
from blanketbench.posterior.sampling.sampler import Chain, Sampler, equivalent


def missing_kernels(columns: int) -> list[tuple]:
    """The functions below that have work to do, with their arguments, the slowest first."""
    needs = {
        (compile_k2ga.__name__, columns): kernel_for(columns),
        (compile_search.__name__,): descend,
        (compile_categories.__name__,): fit_category,
        (compile_sampler.__name__,): sweep_dags,
        (compile_numbers.__name__,): fit_number,
    }
    return [call for call, kernel in needs.items() if not is_compiled(kernel)]


def compile_k2ga(columns: int) -> None:
    K2GA(0, 1, max_parents=0).fit(pd.DataFrame(np.eye(2, columns, dtype=int)))


def compile_categories() -> None:
    _small_model().evidence(0, [1])


def compile_numbers() -> None:
    _small_model().evidence(1, [0])


def compile_search() -> None:
    search = OrderSearch(
        _small_model(), *Knowledge().matrices(["a", "b"]), np.random.default_rng(0)
    )
    ParentSets(search, search.run(0)[0], 1).turn_edges(np.array([[0, 1]]))


def compile_sampler() -> None:
    rng = np.random.default_rng(0)
    sampler = Sampler(pack_families([{(): 0.0}, {(): 0.0, (0,): 9.0}]), rng)
    draws = sampler.run(Chain(np.arange(2)), np.ones(1))[1]
    sampler.unbias(draws, 1)
    equivalent(sampler.edges(draws[0]), np.ones((2, 2), bool), rng)


def _small_model() -> FamilyModel:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": pd.Categorical(["x", "y"] * 20), "b": rng.random(40)})
    return complete_model(code_columns(columns_of(frame)), rng)
