"""The processor time and memory of `learn` and `evaluate`, with `--budget quick --cores 1`.

python benchmarks/evaluate_speed.py real      on rhc and ACIC, against one graph of FLOP and of BOSS
python benchmarks/evaluate_speed.py series    the turbine with --time, against the same without
python benchmarks/evaluate_speed.py small     on small tables, against FLOP
python benchmarks/evaluate_speed.py first     a machine's first run, on all cores
python benchmarks/evaluate_speed.py wide      on 1,000 columns
python benchmarks/evaluate_speed.py long      on a million rows
python benchmarks/evaluate_speed.py asking    a second question against the first call, in wall time

`learn` and the peers run in this process, once it is warm. `evaluate` is the whole command.
`series` takes the path of UCI's gas turbine table, with a column `hour`.
`real` needs andrey-core and causallib.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import Cost, blanketbench
from tables import acic_table, draw
from threadpoolctl import threadpool_limits

import blanketbench as bb
from blanketbench.core.graph import skeleton
from blanketbench.learners.flop import flop
from blanketbench.learners.method import View
from blanketbench.learners.views import frame_of
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.scenarios.real_tables import real_table

ROUNDS = int(os.environ.get("ROUNDS", 3))


def evaluate(table: pd.DataFrame, *flags: str) -> tuple[pd.DataFrame, Cost]:
    """The consensus, and what the command cost."""
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder, "table.csv"), index=False)
        arguments = ["evaluate", "table.csv", "--out=out", "--budget=quick", "--cores=1", *flags]
        cost = blanketbench(arguments, folder)
        assert (pd.read_csv(Path(folder, "out/scores.tsv"), sep="\t")["status"] == "ok").all()
        return pd.read_csv(Path(folder, "out/graphs/consensus.tsv"), sep="\t"), cost


def warm_up(columns: int) -> None:
    """K2GA's kernel depends on the number of columns."""
    table = draw(200, 0, variables=columns, mechanism="mixed")[0]
    evaluate(table)
    bb.learn(table)


def seconds(function, *arguments, **keywords) -> float:
    started = time.process_time()
    function(*arguments, **keywords)
    return time.process_time() - started


def against_flop(name: str, table: pd.DataFrame, **peers) -> dict:
    """Medians of rounds in which they take turns, so that all meet the same load."""
    frame = frame_of(read_table(table, Reading()).table, View.AS_IS)
    ways = {
        "FLOP": lambda: seconds(flop, frame, 0),
        "learn": lambda: seconds(bb.learn, table, budget="quick"),
        "evaluate": lambda: evaluate(table)[1].seconds,
    }
    found = pd.DataFrame(
        [{way: run() for way, run in ways.items()} for _ in range(ROUNDS)]
    ).median()
    ratios = {f"{way} / FLOP": found[way] / found["FLOP"] for way in ("learn", "evaluate")}
    return {"table": name, **found, **ratios} | {n: seconds(f, frame, 0) for n, f in peers.items()}


def real():
    from blanketbench.learners.andrey_boss import boss

    for name, table in {"rhc": real_table("rhc").frame, "ACIC": acic_table(1)[0]}.items():
        warm_up(len(read_table(table, Reading()).table.columns))
        yield against_flop(name, table, BOSS=boss)


def series(path: str):
    table, ways = pd.read_csv(path), {"plain": {}, "--time": {"time": "hour"}}
    bb.learn(table.head(300), time="hour")
    rounds = [
        {way: seconds(bb.learn, table, budget="quick", **given) for way, given in ways.items()}
        for _ in range(ROUNDS)
    ]
    whole = {
        "plain": evaluate(table)[1].seconds,
        "--time": evaluate(table, "--time=hour")[1].seconds,
    }
    for name, found in {"learn": pd.DataFrame(rounds).median(), "evaluate": whole}.items():
        yield {"call": name, **found, "ratio": found["--time"] / found["plain"]}


def small():
    warm_up(20)
    for kind in ("mixed", "linear"):
        yield against_flop(f"1,000 × 20, {kind}", draw(1000, 0, variables=20, mechanism=kind)[0])


def first():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"], started = folder, time.perf_counter()
        draw(300, 0, variables=6, mechanism="mixed")[0].to_csv(f"{folder}/t.csv", index=False)
        cost = blanketbench(["evaluate", "t.csv", "--out=out", "--budget=quick"], folder)
    yield {"wall seconds": time.perf_counter() - started} | cost._asdict()


def wide():
    warm_up(70)
    for rows in (30, 1000):
        table, case = draw(rows, 0, variables=1000)
        edges, cost = evaluate(table)
        sure = edges.loc[edges["confidence"] > 0.9, ["source", "target"]]
        places = tuple(table.columns.get_indexer(sure[end]) for end in sure)
        counts = {"sure": len(sure), "false": np.sum(~skeleton(case.truth.matrix)[places])}
        yield {"rows": rows} | counts | cost._asdict()


def long():
    """Six weak edges, each with a partial correlation of 0.02, beside strong ones."""
    values = np.random.default_rng(0).normal(size=(1_000_000, 20))
    weak = {(f"x{n}", f"x{n + 6}") for n in range(6)}
    values[:, 6:12] += 0.02 * values[:, :6]
    values[:, 12:] = values[:, 12:].cumsum(axis=1)
    table = pd.DataFrame(values.round(3)).add_prefix("x")
    warm_up(20)
    edges, cost = evaluate(table)
    links = {tuple(sorted(edge, key=lambda n: int(n[1:]))) for edge in edges.to_numpy()[:, :2]}
    yield {"weak found": len(weak & links), "links": len(links)} | cost._asdict()


def asking():
    table = draw(1000, 0, mechanism="linear")[0]
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        study = bb.evaluate(table, budget="quick", cores=1, outcome="x0", exposure="x1")
        first = time.perf_counter() - started
        study.save(folder)
        for name, opened in {"in memory": lambda: study, "loaded": lambda: bb.load(folder)}.items():
            started = time.perf_counter()
            opened().ask(outcome="x2", exposure="x3")
            yield {
                "study": name,
                "first call": first,
                "ratio": (time.perf_counter() - started) / first,
            }


PARTS = {part.__name__: part for part in (real, series, small, first, wide, long, asking)}

if __name__ == "__main__":
    threadpool_limits(1)
    for row in PARTS[sys.argv[1]](*sys.argv[2:]):
        print(pd.DataFrame([row]).to_markdown(index=False, floatfmt=".2f"), flush=True)
