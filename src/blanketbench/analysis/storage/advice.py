"""Advice as a case's scores.tsv, records.tsv, advice.npz, draws.npz and model.npz.

Each format added a file, whose absence makes Snakemake fit the posterior again.
"""

from pathlib import Path

import numpy as np

from blanketbench.analysis.storage.plain import read_plain, write_plain
from blanketbench.compare.advice import Advice
from blanketbench.core.case import Case
from blanketbench.core.tsv import read_tsv, scores_text, write_tsv
from blanketbench.posterior.posterior import Consensus, Draws, Posterior

IN_ADVICE = ("dag", "graph", "confidence")


def write_advice(
    given: Advice, scores: Path, records: Path, advice: Path, draws: Path, model: Path
) -> None:
    scores.write_text(scores_text(given.scores), encoding="utf-8")
    write_tsv(given.records, records)
    posterior, arrays = given.posterior, given.posterior.consensus._asdict()
    first = {name: arrays.pop(name) for name in IN_ADVICE}
    np.savez_compressed(advice, **first, beats_empty=given.beats_empty)
    np.savez_compressed(
        draws, **arrays, draws=posterior.draws.edges, draw_count=posterior.draws.size
    )
    write_plain([posterior.state, posterior.convergence, posterior.doubt], model)


def read_advice(folder: Path, case: Case) -> Advice:
    files = (np.load(folder / f"{name}.npz") for name in ("advice", "draws"))
    stored = {name: array for file in files for name, array in file.items()}
    scores = read_tsv(folder / "scores.tsv", text=["learner", "detail"]).fillna({"detail": ""})
    state, convergence, doubt = read_plain(folder / "model.npz")
    posterior = Posterior(
        case=case._replace(truth=None, further=None),
        state=state,
        draws=Draws(stored["draws"], int(stored["draw_count"]), len(case.table.columns)),
        consensus=Consensus(*(stored[field] for field in Consensus._fields)),
        convergence=convergence,
        doubt=doubt,
    )
    return Advice(
        scores=scores.astype({"edges": "Int64", "causal_tuning": "boolean"}),
        records=read_tsv(folder / "records.tsv", text=["learner"]),
        posterior=posterior,
        beats_empty=bool(stored["beats_empty"]),
    )
