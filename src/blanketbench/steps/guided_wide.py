import json
from itertools import product
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

from blanketbench.data.case import Case
from blanketbench.learners.guided import candidate_skeleton, rank_columns
from blanketbench.learners.k2ga.engine import Engine
from blanketbench.measures.accuracy import f1
from blanketbench.seeds import derive_seed

CANDIDATES, GENERATIONS, SEARCHES = ("all", 10, 5), (100, 1000), 5


def compare(
    case: Path, outcomes: Path, keys: dict[str, Any], ranker: dict[str, Any], seed: int
) -> None:
    """K2GA with and without candidates. Ranking and search are timed apart."""
    table = Case(**np.load(case))
    assert table.truth is not None
    started = process_time()
    impacts = rank_columns(table.codes.T.astype(float), ranker, seed)
    ranking_seconds, rows = process_time() - started, []
    for count, generations in product(CANDIDATES, GENERATIONS):
        permitted = candidate_skeleton(impacts, count) if isinstance(count, int) else None
        searches = np.zeros((SEARCHES, 2))
        for search in range(SEARCHES):
            started, engine = process_time(), Engine(table.codes, 3, permitted=permitted)
            graph = engine.search(generations, 20, [derive_seed(seed, search)])[0][0]
            seconds = process_time() - started
            searches[search] = f1(graph | graph.T, table.truth | table.truth.T), seconds
        row = {"candidates": f"top {count}" if permitted is not None else count}
        row |= {"generations": generations, "skeleton_f1": np.mean(searches, axis=0)[0]}
        row |= {"search_seconds": np.median(searches, axis=0)[1]}  # the first loads the kernel
        rows.append(keys | row | {"ranking_seconds": 0 if permitted is None else ranking_seconds})
    outcomes.write_text(json.dumps(rows))
