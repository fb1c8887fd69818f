"""How the learners stand after the folds. The probes have no part in the recommendation."""

from collections.abc import Mapping, Sequence

import numpy as np

from blanketbench.compare.advice import Standing
from blanketbench.compare.judge import Judge
from blanketbench.compare.recommend import recommend
from blanketbench.compare.runs import Runs
from blanketbench.core.errors import InputError
from blanketbench.core.graph import blankets
from blanketbench.core.threads import useful_threads
from blanketbench.learners.entry import Entry
from blanketbench.measures.accuracy import f1
from blanketbench.posterior.posterior import Draws, Posterior
from blanketbench.posterior.restore import restore_model

BEHIND = 0.05  # of the plausible graphs, in which it does as well as the recommended learner


def judge_learners(
    posterior: Posterior,
    trains: np.ndarray,
    entries: Sequence[Entry],
    runs: Mapping[str, Runs],
    cores: int = 1,
) -> Standing:
    case, voters = posterior.case, _voters(entries, runs)
    done = {entry.name: runs[entry.name] for entry in entries if runs[entry.name].ok}
    empty = next((e.name for e in entries if e.is_empty_graph and e.name in done), None)
    found = _agreement([learned.graph for learned in done.values()], posterior.draws)
    agreement, model = dict(zip(done, found, strict=True)), restore_model(case, posterior.state)
    threads = useful_threads(cores, case.table.rows)
    judge = Judge(model, trains, case.dependence.usual_inflation, threads)
    gains = {name: judge.gain_over_empty(learned.fold_graphs) for name, learned in done.items()}
    best, level, beats_empty = recommend(
        {name: agreement[name] for name in voters},
        {name: gains[name].given_parents for name in voters},
        empty,
        posterior.has_sure_link,
    )
    rivals = [e.name for e in entries if e.is_built_in and e.name in set(voters) - {best, *level}]
    shares = {name: np.mean(agreement[name] >= agreement[best]) for name in rivals}
    behind = {
        name: f"It was not run on the probes, since it is clearly behind {best}: its Markov "
        f"blankets match {1 - share:.0%} of the plausible graphs less well. --budget thorough "
        "runs them."
        for name, share in shares.items()
        if share <= BEHIND and beats_empty
    }
    return Standing(agreement, gains, voters, best, level, beats_empty, behind)


def _voters(entries: Sequence[Entry], runs: Mapping[str, Runs]) -> list[str]:
    """The learners that looked at the data. Without any, advice would be made up."""
    real = [entry.name for entry in entries if not entry.is_control]
    if voters := [name for name in real if runs[name].ok]:
        return voters
    failures = [
        f"{name} gave no result ({runs[name].status}): {runs[name].detail}" for name in real
    ]
    reason = "; ".join(failures) or "only controls ran, which ignore the data"
    raise InputError(f"no learner gave a result: {reason}")


def _agreement(graphs: list[np.ndarray], draws: Draws) -> np.ndarray:
    """`[graph, draw]`: the blanket F1 that it would have, were that draw the true DAG."""
    found = np.array([blankets(graph) for graph in graphs])
    return np.transpose([f1(found, blankets(dag)) for dag in draws.matrices(draws.size)])
