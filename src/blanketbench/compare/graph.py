"""A table's own graph, which needs no learner and so comes before them."""

from blanketbench.compare.advice import Learned
from blanketbench.core.case import Case
from blanketbench.core.seeds import derive_rng
from blanketbench.core.threads import useful_threads
from blanketbench.posterior.fit import fit_with_model
from blanketbench.posterior.relevance import relevances


def learn_graph(case: Case, seed: int, cores: int = 1) -> Learned:
    threads = useful_threads(cores, case.table.rows)
    posterior, model = fit_with_model(case, derive_rng(seed, "consensus"), threads)
    return Learned(posterior, relevances(case, model, derive_rng(seed, "relevance")))
