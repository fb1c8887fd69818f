from pathlib import Path
from typing import Any

from blanketbench.compare.rankers import probe_ranker
from blanketbench.measures.interaction import top_candidates
from blanketbench.measures.ranking import score_rankings
from blanketbench.pipeline.cache import cached
from blanketbench.pipeline.plain import read_plain
from blanketbench.studies.ranking.relevance import relevance_in
from blanketbench.studies.ranking.system import read_systems


def judge(
    systems: Path, cases: Path, ranker: str, settings: dict[str, Any], probes: int, seed: int
) -> list[dict[str, Any]]:
    """A ranker's true NDCG on each system, beside its NDCG on probes."""
    rows = []
    for (keys, system), comparison in zip(read_systems(systems), read_plain(cases), strict=True):
        impacts, graph = relevance_in(keys, system, settings, seed), system.graph
        probed = cached(probe_ranker, comparison.case.table, settings, probes, comparison.seed)
        row = keys | {"ranker": ranker, "true_parents": graph.sum()}
        row |= {f"parents_found_{n}": (top_candidates(impacts, n) & graph.T).sum() for n in (5, 10)}
        row |= score_rankings(system.relevance, impacts)
        rows.append(row | {"probe_ndcg": probed["ndcg"].mean()})
    return rows
