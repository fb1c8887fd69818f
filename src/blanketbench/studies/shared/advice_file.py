"""Advice as a case's scores.tsv, records.tsv, advice.npz and draws.npz."""

from pathlib import Path

import numpy as np

from blanketbench.compare.advice import Advice, Consensus
from blanketbench.report.tsv import read_tsv, scores_text, write_tsv

# Format 1 lacks these. In a file of their own, their absence makes Snakemake advise again.
IN_DRAWS = ("direction", "sign", "strength", "draws", "draw_count")


def write_advice(given: Advice, scores: Path, records: Path, advice: Path, draws: Path) -> None:
    scores.write_text(scores_text(given.scores), encoding="utf-8")
    write_tsv(given.records, records)
    arrays = given.consensus._asdict()
    np.savez_compressed(draws, **{name: arrays.pop(name) for name in IN_DRAWS})
    np.savez_compressed(advice, **arrays, beats_empty=given.beats_empty)


def read_advice(folder: Path) -> Advice:
    stored = {**np.load(folder / "advice.npz"), **np.load(folder / "draws.npz")}
    scores = read_tsv(folder / "scores.tsv", text=["learner", "detail"]).fillna({"detail": ""})
    return Advice(
        scores=scores.astype({"edges": "Int64", "causal_tuning": "boolean"}),
        records=read_tsv(folder / "records.tsv", text=["learner"]),
        consensus=Consensus(*(stored[field] for field in Consensus._fields)),
        beats_empty=bool(stored["beats_empty"]),
    )
