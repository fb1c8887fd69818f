from pathlib import Path
from typing import Any

from blanketbench.compare.rankers import probe_ranker
from blanketbench.report.tsv import write_tsv
from blanketbench.studies.shared.case_file import read_case


def score(case: Path, scores: Path, ranker: dict[str, Any], count: int, seed: int) -> None:
    write_tsv(probe_ranker(read_case(case).learners_table.present, ranker, count, seed), scores)
