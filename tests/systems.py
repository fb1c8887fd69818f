"""Small systems whose answers can be worked on paper."""

from itertools import permutations

import networkx
import numpy as np
import pandas as pd
from asking import ask

ROWS = 3000
EDGES = [("z", "x"), ("z", "y"), ("x", "m"), ("m", "y"), ("x", "y"), ("x", "c"), ("y", "c")]


def linear(edges, seed=0, hidden=()):
    rng, graph, columns = np.random.default_rng(seed), networkx.DiGraph(edges), {}
    for node in networkx.topological_sort(graph):
        columns[node] = sum(0.7 * columns[p] for p in graph.pred[node]) + rng.normal(size=ROWS)
    return pd.DataFrame(columns).drop(columns=list(hidden))


def given_the_truth(frame, edges, **asked):
    others = [pair for pair in permutations(frame, 2) if pair not in edges]
    return ask(frame, {"required": edges, "forbidden": others}, **asked).answers


def confounded_treatment():
    rng = np.random.default_rng(0)
    severity, noise = rng.normal(size=(2, ROWS))
    dose = severity + noise
    return pd.DataFrame(
        {
            "severity": severity,
            "dose": dose,
            "harm": 2 * severity - dose / 2 + rng.normal(size=ROWS),
        }
    )
