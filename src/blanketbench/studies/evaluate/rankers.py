from pathlib import Path
from typing import Any

from blanketbench.analysis.storage.cases import read_case
from blanketbench.compare.rankers import choose_ranker
from blanketbench.core.tsv import read_tsv, write_tsv


def choose(
    case: Path,
    comparison: Path,
    network: Path,
    rankers: dict[str, Any],
    resamples: int,
    seed: int,
    probes: list[Path] | None = None,
) -> None:
    scores = {path.stem: read_tsv(path) for path in probes or []}
    table = read_case(case).learners_table.present
    rankings = choose_ranker(table, rankers, scores, resamples, seed)
    write_tsv(rankings.comparison, comparison)
    write_tsv(rankings.interactions, network)
