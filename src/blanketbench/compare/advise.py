"""From every learner's runs to the consensus, the measures and a recommendation."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blanketbench.compare.case import Case
from blanketbench.compare.consensus import Consensus, build_consensus
from blanketbench.compare.plan import Plan
from blanketbench.compare.recommend import recommend
from blanketbench.compare.runs import Runs
from blanketbench.equivalence import to_dag
from blanketbench.errors import InputError
from blanketbench.graph import blankets, skeleton
from blanketbench.learners.entry import Entry
from blanketbench.measures.accuracy import accuracy
from blanketbench.measures.bootstrap import named_interval
from blanketbench.measures.held_out import Model, causal_tuning, held_out_rows
from blanketbench.measures.retrieval import retrieve, tabulate_records
from blanketbench.measures.spec import HeldOut, Trial
from blanketbench.measures.specs import MEASURES
from blanketbench.models.continuous import ContinuousModel, normal_scores
from blanketbench.models.discrete import DiscreteModel
from blanketbench.seeds import derive_rng, derive_seed


class Advice(NamedTuple):
    scores: pd.DataFrame  # one row for each learner
    records: pd.DataFrame  # one row for each learner and probe
    consensus: Consensus
    beats_empty: bool


def advise(
    case: Case,
    plan: Plan,
    entries: Sequence[Entry],
    runs: Mapping[str, Runs],
    resamples: int,
    seed: int,
) -> Advice:
    done = {entry.name: runs[entry.name] for entry in entries if runs[entry.name].ok}
    voters = _voters(entries, runs)
    empty = next((e.name for e in entries if e.is_empty_graph and e.name in done), None)

    # One model judges every graph, so binned and continuous learners stand on the same footing.
    table = case.table
    model: DiscreteModel | ContinuousModel = (
        ContinuousModel(normal_scores(table.numbers()))
        if table.is_continuous
        else DiscreteModel(table.bins.codes)
    )
    gains = _gains_over_empty(model, done, plan)
    leaders = sorted(voters, key=lambda name: -gains[name].given_parents.mean())
    consensus = build_consensus(
        np.array(
            [to_dag(g) for name in voters for g in (done[name].graph, *done[name].fold_graphs)]
        ),
        [to_dag(done[name].graph) for name in leaders],
        model.evidence,
        *case.knowledge.matrices(table.names),
        derive_rng(seed, "consensus"),
    )
    trials = {
        name: Trial(
            agreement=consensus.agreement(own.graph),
            gain=gains[name],
            fold_graphs=own.fold_graphs,
            records=_records(own, plan),
            probe_parents=plan.probes.parents.shape[1],
            resamples=resamples,
            seed=derive_seed(seed, "bootstrap"),
        )
        for name, own in done.items()
    }
    choice = recommend(
        {name: trials[name].agreement for name in voters},
        {name: gains[name].given_parents for name in voters},
        empty,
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
                row |= named_interval(measure.name, measure.samples(trials[name]))
            row["causal_tuning"] = name == tuned
            row |= accuracy(done[name].graph, case.truth.matrix) if case.truth else {}
        rows.append(row | {"detail": runs[name].detail})
    scores = pd.DataFrame(rows).astype({"edges": "Int64", "causal_tuning": "boolean"})
    return Advice(
        scores=scores[[*scores.columns.drop("detail"), "detail"]],
        records=pd.concat(trial.records.assign(learner=name) for name, trial in trials.items()),
        consensus=consensus,
        beats_empty=choice.beats_empty,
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


def _gains_over_empty(model: Model, done: Mapping[str, Runs], plan: Plan) -> dict[str, HeldOut]:
    no_edges = np.zeros_like(next(iter(done.values())).fold_graphs)
    baseline = held_out_rows(model, no_edges, plan.trains)
    gains = {}
    for name, runs in done.items():
        own = held_out_rows(model, runs.fold_graphs, plan.trains)
        gains[name] = HeldOut(
            own.given_parents - baseline.given_parents, own.given_blanket - baseline.given_blanket
        )
    return gains


def _records(runs: Runs, plan: Plan) -> pd.DataFrame:
    probes = sorted(runs.probed)
    return tabulate_records([retrieve(runs.probed[n][None], plan.probes, n) for n in probes])
