"""The `rf` ranker against scikit-learn's forest in its place: the paper's sizes, one thread.

python benchmarks/forest_speed.py
"""

import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from threadpoolctl import threadpool_limits

from blanketbench.core.seeds import derive_rng
from blanketbench.rankers.impact import Ranker
from blanketbench.scenarios.systems import generate_system

CONFIG = yaml.safe_load((Path(__file__).resolve().parents[1] / "config/config.yaml").read_text())
OURS = Ranker(**CONFIG["rankers"]["rf"])
THEIRS = OURS._replace(regressor="sklearn.ensemble.RandomForestRegressor")
TARGETS = 20  # of each system


def compare(family: str, variables: int) -> dict[str, object]:
    rows = CONFIG["ranking"]["rows"]
    system = generate_system(family, variables, 0.05, rows, derive_rng("speed", family))
    dependent = np.flatnonzero(system.graph.any(axis=0)).tolist()
    targets = dependent[:TARGETS]
    seconds, difference = np.zeros(2), 0.0
    for target in targets:  # in turns, so that both meet the same load
        impacts = []
        for place, ranker in enumerate([OURS, THEIRS]):
            started = time.process_time()
            impacts.append(ranker.rank_all(system.values, [target], 0))
            seconds[place] += time.process_time() - started
        difference = max(difference, np.abs(impacts[0] - impacts[1]).max())
    return {
        "system": family,
        "variables": variables,
        "fits": len(dependent) * CONFIG["ranking"]["instances"][variables],  # at each noise level
        "ours ms": 1000 * seconds[0] / len(targets),
        "scikit-learn ms": 1000 * seconds[1] / len(targets),
        "ratio": seconds[1] / seconds[0],
        "largest difference": difference,
    }


if __name__ == "__main__":
    with threadpool_limits(1):
        compare("linear", 10)  # loads the kernels
        cases = product(CONFIG["ranking"]["systems"], CONFIG["ranking"]["variables"])
        results = pd.DataFrame(compare(*case) for case in cases)
    print(results.to_markdown(index=False, floatfmt=".3g"))
    ours, theirs = results["fits"] @ results[["ours ms", "scikit-learn ms"]]
    print(f"\nOver the paper's fits: {theirs / ours:.2f} times as fast")
