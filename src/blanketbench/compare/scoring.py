"""From every learner's runs to its measures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.compare.advice import Advice, Learned, Standing
from blanketbench.compare.plan import Plan
from blanketbench.compare.runs import Runs
from blanketbench.core.case import Case
from blanketbench.core.graph import blankets, skeleton
from blanketbench.core.seeds import derive_seed
from blanketbench.measures.accuracy import f1, truth_scores
from blanketbench.measures.bootstrap import named_interval
from blanketbench.measures.catalogue import MEASURES
from blanketbench.measures.held_out import causal_tuning
from blanketbench.measures.measure import Trial
from blanketbench.measures.retrieval import retrieve, tabulate_records


def score_learners(
    case: Case,
    plan: Plan,
    learned: Learned,
    standing: Standing,
    runs: Mapping[str, Runs],
    resamples: int,
    seed: int,
) -> Advice:
    trials = {
        name: Trial(
            agreement=standing.agreement[name],
            gain=gain,
            fold_graphs=runs[name].fold_graphs,
            records=_records(runs[name], plan),
            probe_parents=plan.probes.parents.shape[1],
            twin_f1=_twin_f1(runs[name], plan),
            resamples=resamples,
            seed=derive_seed(seed, "bootstrap"),
        )
        for name, gain in standing.gains.items()
    }
    tuned = causal_tuning(
        {name: standing.gains[name].given_blanket for name in standing.voters},
        {name: blankets(runs[name].fold_graphs).mean() for name in standing.voters},
    )

    rows = []
    for name, own in runs.items():
        row: dict[str, Any] = {"learner": name, "status": own.status}
        row |= {"recommended": name == standing.best, "tied": name in standing.level}
        if own.ok:
            row["edges"] = skeleton(own.graph).sum() // 2
            for measure in MEASURES:
                if measure.needs_probes and not own.probed:
                    row |= named_interval(measure.name, np.full(2, np.nan))
                elif (samples := measure.samples(trials[name])) is not None:
                    row |= named_interval(measure.name, samples)
            row["causal_tuning"] = name == tuned
            row |= truth_scores(own.graph, case)
        rows.append(row | {"detail": own.detail})
    scores = pd.DataFrame(rows).astype({"edges": "Int64", "causal_tuning": "boolean"})
    records = [one.records.assign(learner=n) for n, one in trials.items() if len(one.records)]
    return Advice(
        scores=scores[[*scores.columns.drop("detail"), "detail"]],
        records=pd.concat(records),
        posterior=learned.posterior,
        beats_empty=standing.beats_empty,
        relevance=learned.relevance,
    )


def _records(runs: Runs, plan: Plan) -> pd.DataFrame:
    records = [retrieve(runs.probed[n][None], plan.probes, n) for n in sorted(runs.probed)]
    return tabulate_records(records) if records else pd.DataFrame()


def _twin_f1(runs: Runs, plan: Plan) -> np.ndarray:
    pairs = zip(runs.twins, plan.twins.twin_dags, strict=False)  # a control meets none
    return np.array([f1(blankets(found), blankets(dag)) for found, dag in pairs])
