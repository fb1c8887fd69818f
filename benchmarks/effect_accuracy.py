"""Total effects against simulated interventions, and the check of true and of faulty graphs.

python benchmarks/effect_accuracy.py [FIRST_SEED]
"""

import sys

import networkx
import numpy as np
import pandas as pd
from scipy.special import expit
from tables import draw

import blanketbench as bb
from blanketbench.scenarios.graphs import erdos_renyi
from blanketbench.scenarios.variables import signed_weights

COLUMNS, ROWS, SYSTEMS, GRAPHS = 10, 1000, 30, 50


class System:
    """Unlike a scenario, it can be run again with one column set by force."""

    def __init__(self, is_mixed: bool, rng: np.random.Generator) -> None:
        self.dag = erdos_renyi(COLUMNS, 3, rng)
        self.weights = self.dag * signed_weights(COLUMNS**2, rng).reshape(self.dag.shape)
        self.kinds = rng.choice(["real", "binary", "count"], COLUMNS, p=[0.5, 0.35, 0.15])
        self.outcome = int(rng.integers(COLUMNS // 2, COLUMNS))
        self.kinds[self.outcome] = "binary"
        if not is_mixed:
            self.kinds[:] = "real"

    def run(self, rows: int, seed: int, cause: int = -1, change=None) -> np.ndarray:
        values = np.zeros((rows, COLUMNS))
        for node, kind in enumerate(self.kinds):
            rng, line = np.random.default_rng([seed, node]), values @ self.weights[:, node]
            if kind == "real":
                values[:, node] = line + rng.standard_normal(rows)
            elif kind == "binary":
                values[:, node] = rng.random(rows) < expit(1.5 * line)
            else:
                values[:, node] = (rng.random((12, rows)) < expit(line / 2 - 2)).sum(axis=0)
            if node == cause:
                values[:, node] = change(values[:, node])
        return values

    def effect(self, cause: int) -> float:
        is_binary = self.kinds[cause] == "binary"
        changes = (np.zeros_like, np.ones_like) if is_binary else (np.copy, lambda own: own + 1)
        low, high = (self.run(50_000, 0, cause, own)[:, self.outcome].mean() for own in changes)
        return high - low


def effects(seed: int, is_mixed: bool) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    system = System(is_mixed, rng)
    frame = pd.DataFrame(system.run(ROWS, seed + 1)[:, order := rng.permutation(COLUMNS)])
    frame.columns, outcome = [f"x{node}" for node in order], f"x{system.outcome}"
    counts = [f"x{node}" for node in np.flatnonzero(system.kinds == "count")]
    found = bb.evaluate(frame, budget="quick", outcome=outcome, continuous=counts).effects
    others = frame[found["cause"]].assign(constant=1)
    return found.assign(
        table="mixed, binary outcome" if is_mixed else "linear",
        true=[system.effect(int(name[1:])) for name in found["cause"]],
        regression=np.linalg.lstsq(others, frame[outcome])[0][:-1],
    )


def checks(seed: int, mechanism: str) -> dict[str, object]:
    frame, case = draw(ROWS, seed, variables=COLUMNS, mechanism=mechanism)
    edges = case.truth.named_pairs()
    whole, ask = list(frame), {"budget": "quick", "learners": ["orders"]}

    def check(kept: list[tuple[str, str]]) -> pd.DataFrame:

        graph = networkx.DiGraph(kept)
        graph.add_nodes_from(whole)
        return bb.evaluate(frame, dag=graph, **ask).check

    of_truth = check(edges)
    strong = of_truth.query("finding == 'supported' and p_value < 1e-10").sample(random_state=seed)
    removed = tuple(strong.iloc[0][["source", "target"]])
    first = check([edge for edge in edges if edge != removed]).iloc[0]
    return {
        "table": mechanism,
        "true graphs accused": (of_truth["finding"] == "missing").any(),
        "true graphs with an edge reversed": (of_truth["finding"] == "reversed").any(),
        "removed edge named first": first["finding"] == "missing" and {*first[:2]} == {*removed},
        "and in its direction": (*first[:3],) == (*removed, "missing"),
    }


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 1000
    runs = pd.concat(effects(first + n, mixed) for mixed in (False, True) for n in range(SYSTEMS))
    runs = runs.assign(
        covered=(runs["low"] <= runs["true"] + 1e-9) & (runs["true"] - 1e-9 <= runs["high"]),
        error=(runs["effect"] - runs["true"]).abs(),
        regressions_error=(runs["regression"] - runs["true"]).abs(),
    )
    runs["covered if not 0"] = runs["covered"].where(runs["true"].abs() > 1e-9).astype(float)
    means = runs.groupby("table")[
        ["covered", "covered if not 0", "error", "regressions_error"]
    ].mean()
    print(
        means.assign(ratio=means["error"] / means["regressions_error"]).to_markdown(floatfmt=".3f")
    )
    checked = [checks(first + n, kind) for kind in ("linear", "mixed") for n in range(GRAPHS)]
    print(
        f"\nOf {GRAPHS} graphs:",
        pd.DataFrame(checked).groupby("table").sum().to_markdown(),
        sep="\n",
    )
