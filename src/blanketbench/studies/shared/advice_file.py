"""Advice as a case's scores.tsv, records.tsv and advice.npz."""

from pathlib import Path

import numpy as np

from blanketbench.compare.advise import Advice
from blanketbench.compare.consensus import Consensus
from blanketbench.report.tsv import read_tsv, scores_text, write_tsv


def write_advice(given: Advice, scores: Path, records: Path, advice: Path) -> None:
    scores.write_text(scores_text(given.scores), encoding="utf-8")
    write_tsv(given.records, records)
    np.savez_compressed(advice, **given.consensus._asdict(), beats_empty=given.beats_empty)


def read_advice(folder: Path) -> Advice:
    stored = np.load(folder / "advice.npz")
    scores = read_tsv(folder / "scores.tsv", text=["learner", "detail"]).fillna({"detail": ""})
    return Advice(
        scores=scores.astype({"edges": "Int64", "causal_tuning": "boolean"}),
        records=read_tsv(folder / "records.tsv", text=["learner"]),
        consensus=Consensus(*(stored[field] for field in Consensus._fields)),
        beats_empty=bool(stored["beats_empty"]),
    )
