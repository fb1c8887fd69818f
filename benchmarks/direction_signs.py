"""Whether any simple sign directs the sure links of real tables better than a coin.

python benchmarks/direction_signs.py     # after `snakemake real`, in the same folder

Each sign gets its most flattering score: the best constant confidence, chosen in hindsight.
"""

import numpy as np
import pandas as pd
from scipy.stats import entropy, skew

from blanketbench.pipeline.plain import read_plain
from blanketbench.pipeline.settings import Real
from blanketbench.scenarios.scenario import WITH_GRAPH
from blanketbench.studies.real.cases import known_order


def leanings(table: str) -> pd.DataFrame:
    """For each sure link between tiers, 1 if a sign points it forwards, and -1 if backwards."""
    ((comparison, learned, advice),) = read_plain(f"results/real/advice/{table}/0-0.npz")
    case, found = comparison.case, advice.posterior.consensus
    order, numbers = known_order(table, case), case.table.numbers()
    of_columns = {
        "higher entropy first": [entropy(np.bincount(c.places() + 1)) for c in case.table.columns],
        "less skewed first": -np.abs(skew(numbers, axis=1)),
        "lower R² first": -np.linalg.pinv(np.corrcoef(numbers)).diagonal(),
        "fewer links first": -found.confidence.sum(axis=1),
    }
    signs = {name: np.subtract.outer(merit, merit) for name, merit in of_columns.items()}
    signs["the model"] = found.model_direction
    signs["the model, where a collider says so"] = found.graph * 1.0
    signs["a vote of the learners"] = sum(run.graph * 1.0 for run in learned.values() if run.ok)
    judged = order & (found.confidence > 0.9)
    return pd.DataFrame({name: np.sign(lean - lean.T)[judged] for name, lean in signs.items()})


if __name__ == "__main__":
    every = pd.concat(leanings(table) for table in Real.tables if table not in WITH_GRAPH)
    forwards, backwards = (every > 0).sum(), (every < 0).sum()
    share = (forwards / (forwards + backwards)).clip(lower=0.5)
    errors = forwards * (1 - share) ** 2 + backwards * share**2 + (every == 0).sum() / 4
    scores = {"forwards": forwards, "backwards": backwards, "brier": errors / len(every)}
    print(pd.DataFrame(scores).to_markdown(floatfmt=".3g"))
