from pathlib import Path
from typing import Any

from blanketbench.analysis.storage.cases import read_case
from blanketbench.compare.rankers import probe_ranker
from blanketbench.core.tsv import write_tsv


def score(case: Path, scores: Path, ranker: dict[str, Any], count: int, seed: int) -> None:
    write_tsv(probe_ranker(read_case(case).learners_table.present, ranker, count, seed), scores)
