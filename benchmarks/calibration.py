"""The calibration of links and arrows, on each scenario of the default benchmark.

python benchmarks/calibration.py [FIRST_SEED]
"""

import sys

import numpy as np
import pandas as pd
from tables import draw

import blanketbench as bb
from blanketbench.measures.regret import reliabilities
from blanketbench.pipeline.config import resolve_config

CONFIG = resolve_config({})


def directions(frame: pd.DataFrame) -> np.ndarray:
    pairs = bb.evaluate(frame, budget="quick", cores=1).pairs
    square = pairs.pivot(index="source", columns="target", values="direction")
    return square.reindex(index=frame.columns, columns=frame.columns).fillna(0).to_numpy()


if __name__ == "__main__":
    seed, found, truths = int(sys.argv[1]) if sys.argv[1:] else 9000, [], []
    for name in CONFIG["benchmark"]["scenarios"]:
        for rows in CONFIG["benchmark"]["rows"]:
            frame, case = draw(
                rows, seed := seed + 1, **CONFIG["scenarios"].get(name, {"network": name})
            )
            found.append(directions(frame))
            truths.append(case.truth.matrix)
    for kind, bins in zip(("links", "arrows"), reliabilities(found, truths), strict=True):
        print(
            f"{kind}: error {bins['share_of_error'].sum():.3f} over {bins['pairs'].sum()} pairs; "
            f"above 0.9, {bins['share_true'].iloc[-1]:.1%} of {bins['pairs'].iloc[-1]} are true"
        )
