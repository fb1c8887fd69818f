from itertools import product
from time import process_time
from typing import Any

import numpy as np

from blanketbench.core.case import Case
from blanketbench.core.graph import skeleton
from blanketbench.core.seeds import derive_seed
from blanketbench.learners.guided import candidate_skeleton, rank_columns
from blanketbench.learners.k2ga.engine import Engine
from blanketbench.measures.accuracy import f1
from blanketbench.pipeline.cache import cached
from blanketbench.studies.guided.cases import draw

CANDIDATES, GENERATIONS, SEARCHES = ("all", 10, 5), (100, 1000), 5


def compare(
    source: str, noise: float, rows: int, bins: int, ranker: dict[str, Any], seed: int
) -> list[dict[str, Any]]:
    case, _, _, keys = draw(source, range(1), [noise], rows, bins, seed)[0]
    cell = {key: keys[key] for key in ("noise", "system", "variables")}
    return [cell | row for row in cached(_searches, case, ranker, seed)]


def _searches(given: Case, ranker: dict[str, Any], seed: int) -> list[dict[str, Any]]:
    """K2GA with and without candidates. Ranking and search are timed apart."""
    assert given.truth
    codes, true_pairs = given.table.bins.codes, skeleton(given.truth.matrix)
    started = process_time()
    impacts = rank_columns(codes.T.astype(float), ranker, seed)
    ranking_seconds, rows = process_time() - started, []
    for count, generations in product(CANDIDATES, GENERATIONS):
        permitted = candidate_skeleton(impacts, count) if isinstance(count, int) else None
        scores, seconds = [], []
        for search in range(SEARCHES):
            started, engine = process_time(), Engine(codes, max_parents=3, permitted=permitted)
            (graph,), _ = engine.search(generations, 20, [derive_seed(seed, search)])
            seconds.append(process_time() - started)
            scores.append(f1(skeleton(graph), true_pairs))
        row = {"candidates": f"top {count}" if permitted is not None else count}
        row |= {"generations": generations, "skeleton_f1": np.mean(scores)}
        row |= {"search_seconds": np.median(seconds)}  # the first loads the kernel
        rows.append(row | {"ranking_seconds": 0 if permitted is None else ranking_seconds})
    return rows
