"""From every learner's runs to the consensus, the measures and a recommendation."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.compare.advice import Advice
from blanketbench.compare.judge import Judge
from blanketbench.compare.plan import Plan
from blanketbench.compare.recommend import recommend
from blanketbench.compare.runs import Runs
from blanketbench.core.case import Case
from blanketbench.core.equivalence import to_dag
from blanketbench.core.errors import InputError
from blanketbench.core.graph import blankets, skeleton
from blanketbench.core.seeds import derive_rng, derive_seed
from blanketbench.core.threads import useful_threads
from blanketbench.learners.entry import Entry
from blanketbench.measures.accuracy import f1, truth_scores
from blanketbench.measures.bootstrap import named_interval
from blanketbench.measures.catalogue import MEASURES
from blanketbench.measures.held_out import causal_tuning
from blanketbench.measures.measure import Trial
from blanketbench.measures.retrieval import retrieve, tabulate_records
from blanketbench.posterior.fit import fit_posterior
from blanketbench.posterior.posterior import Draws
from blanketbench.posterior.relevance import relevances
from blanketbench.posterior.restore import restore_model

COMPARED_DRAWS, SURE = 100, 0.9


def score_learners(
    case: Case,
    plan: Plan,
    entries: Sequence[Entry],
    runs: Mapping[str, Runs],
    resamples: int,
    seed: int,
    cores: int = 1,
) -> Advice:
    threads = useful_threads(cores, case.table.rows)
    done = {entry.name: runs[entry.name] for entry in entries if runs[entry.name].ok}
    voters = _voters(entries, runs)
    empty = next((e.name for e in entries if e.is_empty_graph and e.name in done), None)

    # A learner that takes no seed would make the consensus differ from one run to the next.
    proposals = [to_dag(done[e.name].graph) for e in entries if e.name in voters and e.takes_seed]
    posterior = fit_posterior(case, proposals, derive_rng(seed, "consensus"), threads)
    agreement = _agreement([learned.graph for learned in done.values()], posterior.draws)
    model = restore_model(posterior.case, posterior.state)
    judge = Judge(model, plan.trains, case.dependence.usual_inflation, threads)
    gains = {name: judge.gain_over_empty(learned.fold_graphs) for name, learned in done.items()}
    trials = {
        name: Trial(
            agreement=with_draws,
            gain=gains[name],
            fold_graphs=learned.fold_graphs,
            records=_records(learned, plan),
            probe_parents=plan.probes.parents.shape[1],
            twin_f1=_twin_f1(learned, plan),
            resamples=resamples,
            seed=derive_seed(seed, "bootstrap"),
        )
        for (name, learned), with_draws in zip(done.items(), agreement, strict=True)
    }
    choice = recommend(
        {name: trials[name].agreement for name in voters},
        {name: gains[name].given_parents for name in voters},
        empty,
        has_sure_link=bool(posterior.consensus.model_confidence.max() > SURE),
    )
    tuned = causal_tuning(
        {name: gains[name].given_blanket for name in voters},
        {name: blankets(done[name].fold_graphs).mean() for name in voters},
    )

    rows = []
    for name in (entry.name for entry in entries):
        row: dict[str, Any] = {"learner": name, "status": runs[name].status}
        row |= {"recommended": name == choice.learner, "tied": name in choice.level}
        if name in done:
            row["edges"] = skeleton(done[name].graph).sum() // 2
            for measure in MEASURES:
                if (samples := measure.samples(trials[name])) is not None:
                    row |= named_interval(measure.name, samples)
            row["causal_tuning"] = name == tuned
            row |= truth_scores(done[name].graph, case)
        rows.append(row | {"detail": runs[name].detail})
    scores = pd.DataFrame(rows).astype({"edges": "Int64", "causal_tuning": "boolean"})
    return Advice(
        scores=scores[[*scores.columns.drop("detail"), "detail"]],
        records=pd.concat(trial.records.assign(learner=name) for name, trial in trials.items()),
        posterior=posterior,
        beats_empty=choice.beats_empty,
        relevance=relevances(case, model, derive_rng(seed, "relevance")),
    )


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
    return np.transpose([f1(found, blankets(dag)) for dag in draws.matrices(COMPARED_DRAWS)])


def _records(runs: Runs, plan: Plan) -> pd.DataFrame:
    probes = sorted(runs.probed)
    return tabulate_records([retrieve(runs.probed[n][None], plan.probes, n) for n in probes])


def _twin_f1(runs: Runs, plan: Plan) -> np.ndarray:
    pairs = zip(runs.twins, plan.twins.twin_dags, strict=False)  # a control meets none
    return np.array([f1(blankets(found), blankets(dag)) for found, dag in pairs])
