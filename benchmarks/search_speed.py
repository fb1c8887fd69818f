"""`orders` against FLOP, each with 20 restarts, on linear Gaussian tables of 1,000 rows.

python benchmarks/search_speed.py
"""

import time

import pandas as pd
from tables import draw
from threadpoolctl import threadpool_limits

from blanketbench.learners.flop import flop
from blanketbench.learners.interface import learn_graph
from blanketbench.learners.orders.learner import search_orders
from blanketbench.measures.accuracy import accuracy

REPEATS = {20: 20, 50: 8, 200: 3}  # by columns
FIRST_SEED = 7000


def compare(columns: int, seed: int) -> dict[str, float]:
    (frame, case), row = draw(1000, seed, variables=columns), {"columns": columns}
    for name, learner in {"orders": search_orders, "flop": flop}.items():
        started = time.process_time()
        graph = learn_graph(learner, frame, seed)
        row[f"{name} seconds"] = time.process_time() - started
        scores = accuracy(graph, case.truth.matrix)
        row |= {f"{name} {measure}": scores[measure] for measure in ("skeleton_f1", "arrow_f1")}
    return row


if __name__ == "__main__":
    with threadpool_limits(1):
        compare(10, 0)  # loads the kernels
        runs = [compare(size, FIRST_SEED + n) for size in REPEATS for n in range(REPEATS[size])]
    means = pd.DataFrame(runs).groupby("columns").mean()
    means["ratio"] = means["orders seconds"] / means["flop seconds"]
    print(means.to_markdown(floatfmt=".3f"))
