import json
from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.measures.ranking import score_rankings


def score(system: Path, relevance: Path, scores: Path, keys: dict[str, Any], discount: str) -> None:
    measured = score_rankings(np.load(system)["relevance"], np.load(relevance), discount)
    scores.write_text(json.dumps(keys | measured) + "\n")
