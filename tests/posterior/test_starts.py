"""The starts that a search under least squares misses."""

import numpy as np
import pandas as pd

import blanketbench as bb


def test_a_discrete_tables_further_start_obeys_what_is_known():
    rng = np.random.default_rng(0)
    a, b, u = rng.integers(4, size=(3, 600))
    y = np.where(
        rng.random(600) < 0.9, rng.integers(4, size=(4, 4))[a, b], rng.integers(4, size=600)
    )
    frame = pd.DataFrame({"a": a, "b": b, "u": u, "y": y}).map("pqrs".__getitem__)
    free = bb.learn(frame).edges
    assert set(zip(free["source"], free["target"], strict=True)) == {("a", "y"), ("b", "y")}
    barred = bb.learn(frame, forbid=[("a", "y"), ("y", "a")], require=[("u", "y")]).edges
    links = set(map(frozenset, zip(barred["source"], barred["target"], strict=True)))
    assert {"u", "y"} in links and {"a", "y"} not in links
