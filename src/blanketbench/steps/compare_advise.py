from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.advice.consensus import build_consensus
from blanketbench.advice.recommend import recommend
from blanketbench.data.case import Case
from blanketbench.data.knowledge import Knowledge
from blanketbench.data.probes import Probes
from blanketbench.errors import InputError
from blanketbench.measures import truth_free
from blanketbench.measures.accuracy import accuracy
from blanketbench.measures.blankets import blankets
from blanketbench.measures.bootstrap import mean_samples, named_interval
from blanketbench.measures.continuous import ContinuousModel, normal_scores
from blanketbench.measures.discrete import DiscreteModel
from blanketbench.measures.equivalence import to_dag
from blanketbench.measures.retrieval import retrieve, tabulate_records
from blanketbench.seeds import derive_rng, derive_seed
from blanketbench.steps.runs_file import Runs, read_runs
from blanketbench.steps.tsv import write_tsv


def advise(
    case: Path,
    folds: Path,
    probes: Path,
    runs: list[Path],
    scores: Path,
    records: Path,
    advice: Path,
    controls: dict[str, str],
    knowledge: dict[str, Any],
    resamples: int,
    seed: int,
) -> None:
    """`controls` maps the names of control learners to their methods."""
    table, trains, planted = Case(**np.load(case)), np.load(folds), Probes(**np.load(probes))
    every = {path.stem: read_runs(path) for path in runs}
    done = {name: result for name, result in every.items() if result.status == "ok"}
    if not done:
        raise InputError("; ".join(f"{name} failed: {r.detail}" for name, r in every.items()))
    voters = [name for name in done if name not in controls] or list(done)
    empty = next((name for name in done if controls.get(name) == "empty"), None)

    # One model judges every graph, so binned and continuous learners stand on the same footing.
    model: DiscreteModel | ContinuousModel = (
        DiscreteModel(table.codes)
        if table.values is None
        else ContinuousModel(normal_scores(table.values))
    )
    held_out = {n: truth_free.held_out_rows(model, r.graphs[1:], trains) for n, r in done.items()}
    blank = np.zeros_like(done[voters[0]].graphs[1:])
    baseline = truth_free.held_out_rows(model, blank, trains)
    gains = {name: rows - baseline for name, rows in held_out.items()}

    leaders = sorted(voters, key=lambda name: -gains[name][0].mean())
    consensus = build_consensus(
        np.array([to_dag(graph) for name in voters for graph in done[name].graphs]),
        [to_dag(done[name].graphs[0]) for name in leaders],
        model.evidence,
        *Knowledge(**knowledge).matrices(table.names.tolist()),
        derive_rng(seed, "consensus"),
    )
    agreement = {name: consensus.agreement(result.graphs[0]) for name, result in done.items()}
    choice = recommend({n: agreement[n] for n in voters}, {n: gains[n][0] for n in voters}, empty)
    sizes = {name: blankets(done[name].graphs[1:]).mean() for name in voters}
    tuned = truth_free.causal_tuning({name: gains[name][1] for name in voters}, sizes)

    found = {name: _records(result, planted) for name, result in done.items()}
    draw, rows = derive_seed(seed, "bootstrap"), []
    for name, result in every.items():
        row: dict[str, Any] = {"learner": name, "status": result.status}
        row |= _flags(recommended=name == choice.learner, tied=name in choice.level)
        if name in done:
            samples = {
                "expected_f1": np.r_[agreement[name].mean(), agreement[name]],
                "log_likelihood": mean_samples(gains[name][0], resamples, draw),
                "blanket_prediction": mean_samples(gains[name][1], resamples, draw),
                "stability": truth_free.stability_samples(result.graphs[1:], resamples, draw),
                **truth_free.probe_samples(found[name], planted.parents.shape[1], resamples, draw),
            }
            row["edges"] = (result.graphs[0] | result.graphs[0].T).sum() // 2
            for measure, values in samples.items():
                row |= named_interval(measure, values)
            row |= _flags(causal_tuning=name == tuned)
            row |= {} if table.truth is None else accuracy(result.graphs[0], table.truth)
        rows.append(row | {"detail": result.detail})
    frame = pd.DataFrame(rows).astype({"edges": "Int64"})
    write_tsv(frame[[*frame.columns.drop("detail"), "detail"]], scores)
    write_tsv(pd.concat(one.assign(learner=name) for name, one in found.items()), records)
    stored = consensus._asdict() | {"beats_empty": choice.beats_empty}
    del stored["plausible"]
    np.savez_compressed(advice, **stored)


def _records(result: Runs, planted: Probes) -> pd.DataFrame:
    graphs = enumerate(result.probed[:, None])
    return tabulate_records([retrieve(graph, planted, index) for index, graph in graphs])


def _flags(**flags: bool) -> dict[str, str]:
    return {name: "true" if value else "false" for name, value in flags.items()}
