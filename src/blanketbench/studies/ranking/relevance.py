from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.core.seeds import derive_seed
from blanketbench.pipeline.progress import with_progress
from blanketbench.rankers.impact import Ranker


def rank(
    system: Path, relevance: Path, ranker: dict[str, Any], keys: dict[str, Any], seed: int
) -> None:
    """Only the dependent variables are ranked: the others have no true ranking to score."""
    stored = np.load(system)
    targets = np.flatnonzero(stored["graph"].any(axis=0)).tolist()
    label = f"{ranker['regressor'].rpartition('.')[2]} on {keys['variables']} variables"
    system_seed = derive_seed(seed, "rank", *sorted(keys.items()))
    shown = with_progress(targets, len(targets), label)
    np.save(relevance, Ranker(**ranker).rank_all(stored["values"], shown, system_seed))
