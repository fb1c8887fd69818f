from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.core.seeds import derive_seed
from blanketbench.pipeline.cache import cached
from blanketbench.pipeline.plain import read_plain
from blanketbench.rankers.impact import Ranker
from blanketbench.scenarios.systems import System


def rank(systems: Path, settings: dict[str, Any], seed: int) -> list[np.ndarray]:
    """For each system, the impacts as `[target, input]`."""
    return [relevance_in(keys, system, settings, seed) for keys, system in read_plain(systems)]


def relevance_in(keys: dict[str, Any], system: System, ranker: dict[str, Any], seed: int) -> Any:
    return cached(_impacts, system, ranker, derive_seed(seed, "rank", *sorted(keys.items())))


def _impacts(system: System, ranker: dict[str, Any], seed: int) -> np.ndarray:
    """Only the dependent variables are ranked: the others have no true ranking to score."""
    targets = np.flatnonzero(system.graph.any(axis=0)).tolist()
    return Ranker(**ranker).rank_all(system.values, targets, seed)
