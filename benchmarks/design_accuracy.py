"""Each design's intervals on generated tables, and graphs from experiments against GIES.

python benchmarks/design_accuracy.py [PART [FIRST_SEED]]

The parts are in `PARTS`. `experiments` needs: pip install '.[peers]'
"""

import sys

import numpy as np
import pandas as pd
from design_traps import DESIGNS, HAZARD_RATIO

import blanketbench as bb
from blanketbench.scenarios.graphs import erdos_renyi
from blanketbench.scenarios.variables import signed_weights

SEEDS, SYSTEMS, COLUMNS, ROWS_A_SETTING = 200, 20, 12, 200


def coverage(first: int) -> pd.DataFrame:
    rows = []
    for name, draw in DESIGNS.items():
        for seed in range(first, first + SEEDS):
            frame, keywords, truths = draw(np.random.default_rng(seed))
            asked = {"outcome": "y", "exposure": "x", "adjust_all": True} | keywords
            found = bb.effect(frame, **asked).effects.itertuples()
            for row, truth in zip(found, truths, strict=False):
                label = f"{name}, lag {row.lag}" if row.lag else name
                rows.append((label, row.low <= truth <= row.high, row.effect - truth))
                if "event" in keywords:
                    is_held = row.ratio_low <= HAZARD_RATIO <= row.ratio_high
                    rows.append((f"{name}, hazard ratio", is_held, row.ratio - HAZARD_RATIO))
    kinds = pd.DataFrame(rows, columns=["design", "covered", "error"]).groupby("design", sort=False)
    return kinds.agg(covered=("covered", "mean"), median_error=("error", "median"))


def _arrow_f1(found: np.ndarray, dag: np.ndarray) -> float:
    directed = found & ~found.T
    return 2 * np.sum(directed & dag) / (directed.sum() + dag.sum())


def experiments(first: int) -> pd.DataFrame:
    """Linear and Gaussian, which is GIES's own model. A third of the columns are set in turn."""
    import gies

    names, rows = [f"x{node}" for node in range(COLUMNS)], []
    for seed in range(first, first + SYSTEMS):
        rng = np.random.default_rng(seed)
        dag = erdos_renyi(COLUMNS, 3, rng)
        weights = dag * signed_weights(COLUMNS**2, rng).reshape(dag.shape)
        targets = [[], *([node] for node in rng.choice(COLUMNS, COLUMNS // 3, False).tolist())]
        order, samples = rng.permutation(COLUMNS), []
        for target in targets:
            values = rng.normal(size=(ROWS_A_SETTING, COLUMNS))
            for node in range(COLUMNS):
                values[:, node] += 0 if node in target else values @ weights[:, node]
            samples.append(values[:, order])
        dag, targets = dag[np.ix_(order, order)], [np.argsort(order)[t].tolist() for t in targets]
        listed = np.repeat([names[t[0]] if t else "none" for t in targets], ROWS_A_SETTING)
        frame = pd.DataFrame(np.vstack(samples), columns=names).assign(set=listed)
        ours = bb.evaluate(frame, intervened="set", budget="quick", cores=1).to_networkx()
        found = np.array([[ours.has_edge(a, b) for b in names] for a in names])
        theirs = gies.fit_bic(samples, targets)[0] != 0
        rows.append({"consensus": _arrow_f1(found, dag), "GIES": _arrow_f1(theirs, dag)})
    scores = pd.DataFrame(rows).eval("difference = consensus - GIES")
    return scores.agg(["mean", "sem"])


PARTS = {part.__name__: part for part in (coverage, experiments)}

if __name__ == "__main__":
    for part in sys.argv[1:2] or PARTS:
        figures = PARTS[part](int(sys.argv[2]) if sys.argv[2:] else 1000)
        print(f"{part}:", figures.to_markdown(floatfmt=".3g"), sep="\n", flush=True)
