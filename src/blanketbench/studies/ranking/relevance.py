from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.seeds import derive_seed
from blanketbench.measures.ranking import score_rankings
from blanketbench.pipeline.cache import cached
from blanketbench.rankers.impact import Ranker
from blanketbench.scenarios.systems import System
from blanketbench.studies.ranking.system import labels_of, read_systems


def rank(
    systems: Path, ranker: str, settings: dict[str, Any], discount: str, seed: int
) -> dict[str, Any]:
    made = read_systems(systems)
    impacts = np.array([relevance_in(keys, system, settings, seed) for keys, system in made])
    rows = [
        keys | {"ranker": ranker} | score_rankings(system.relevance, found, discount)
        for (keys, system), found in zip(made, impacts, strict=True)
    ]
    arrays = {"impacts": impacts, "axes": np.array(["impacts: system, target, input"])}
    return {"relevance": arrays | labels_of(rows), "scores": pd.DataFrame(rows)}


def relevance_in(keys: dict[str, Any], system: System, ranker: dict[str, Any], seed: int) -> Any:
    return cached(_impacts, system, ranker, derive_seed(seed, "rank", *sorted(keys.items())))


def _impacts(system: System, ranker: dict[str, Any], seed: int) -> np.ndarray:
    """Only the dependent variables are ranked: the others have no true ranking to score."""
    targets = np.flatnonzero(system.graph.any(axis=0)).tolist()
    return Ranker(**ranker).rank_all(system.values, targets, seed)
