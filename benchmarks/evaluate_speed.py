"""The processor time and memory of `blanketbench evaluate --budget quick --cores 1`.

python benchmarks/evaluate_speed.py release   against format 2's, on small tables
python benchmarks/evaluate_speed.py real      on rhc and ACIC, against FLOP's one graph
python benchmarks/evaluate_speed.py first     a machine's first run against format 2's, on all cores
python benchmarks/evaluate_speed.py wide      against format 2's, on 1,000 columns
python benchmarks/evaluate_speed.py long      against format 2's, on a million rows
python benchmarks/evaluate_speed.py asking    a second question against the first call, in wall time
python benchmarks/evaluate_speed.py flags     each flag against a plain run of the same table
python benchmarks/evaluate_speed.py growth    as the table grows
"""

import os
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import ROOT, Cost, blanketbench, released
from tables import acic_table, draw

import blanketbench as bb
from blanketbench.core.graph import skeleton
from blanketbench.learners.flop import flop
from blanketbench.learners.method import View
from blanketbench.learners.views import frame_of
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.scenarios.real_tables import real_table

ROUNDS = 3


def consensus_and_cost(
    table: pd.DataFrame, *flags: str, code: Path = ROOT
) -> tuple[pd.DataFrame, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder, "table.csv"), index=False)
        arguments = ["evaluate", "table.csv", "--out=out", "--budget=quick", "--cores=1", *flags]
        cost = blanketbench(arguments, folder, code)
        assert (pd.read_csv(Path(folder, "out/scores.tsv"), sep="\t")["status"] == "ok").all()
        return pd.read_csv(Path(folder, "out/graphs/consensus.tsv"), sep="\t"), cost


def evaluate(table: pd.DataFrame, *flags: str, code: Path = ROOT) -> Cost:
    return consensus_and_cost(table, *flags, code=code)[1]


def compile_kernels(*codes: Path, columns: int = 20) -> None:
    """For a part that is timed only once. K2GA's kernel depends on the number of columns."""
    for code, kind in product(codes, ("mixed", "linear")):
        evaluate(draw(200, 0, variables=columns, mechanism=kind)[0], code=code)


def in_turns(table: pd.DataFrame, **ways: tuple[list[str], Path]) -> dict[str, float]:
    """The least of each way's times, since the first may compile. The last way is the base."""
    rounds = [
        [evaluate(table, *flags, code=code).seconds for flags, code in ways.values()]
        for _ in range(ROUNDS)
    ]
    seconds = np.min(rounds, axis=0)
    ratios = {
        f"{name} ratio": cost / seconds[-1] for name, cost in zip(ways, seconds[:-1], strict=False)
    }
    return dict(zip(ways, seconds, strict=True)) | ratios


def release():
    with released(2) as old:
        for rows, columns, kind in (300, 6, "mixed"), (1000, 20, "mixed"), (1000, 20, "linear"):
            table = draw(rows, 0, variables=columns, mechanism=kind)[0]
            label = {"table": f"{rows} × {columns}, {kind}"}
            yield label | in_turns(table, today=([], ROOT), format_2=([], old))


def real():
    compile_kernels(ROOT, columns=50)
    tables = {"rhc": real_table("rhc").frame, "ACIC": acic_table(1)[0]}
    for name, table in tables.items():
        frame = frame_of(read_table(table, Reading()).table, View.AS_IS)
        started = time.process_time()
        flop(frame, 0)
        peers = time.process_time() - started
        for learners, flags in {
            "all": [],
            "ours": ["--learner=orders", "--learner=k2ga-large"],
        }.items():
            cost, label = evaluate(table, *flags), {"table": name, "learners": learners}
            yield label | cost._asdict() | {"FLOP": peers, "ratio": cost.seconds / peers}


def first():
    with released(2) as old:
        for name, code in {"today": ROOT, "format 2": old}.items():
            with tempfile.TemporaryDirectory() as folder:
                os.environ["NUMBA_CACHE_DIR"], started = folder, time.perf_counter()
                draw(300, 0, variables=6, mechanism="mixed")[0].to_csv(
                    f"{folder}/t.csv", index=False
                )
                cost = blanketbench(
                    ["evaluate", "t.csv", "--out=out", "--budget=quick"], folder, code
                )
            yield {"code": name, "wall seconds": time.perf_counter() - started} | cost._asdict()


def wide():
    with released(2) as old:
        compile_kernels(ROOT, old, columns=70)
        for rows, name, code in (30, "today", ROOT), (1000, "today", ROOT), (1000, "format 2", old):
            table, case = draw(rows, 0, variables=1000)
            edges, cost = consensus_and_cost(table, code=code)
            sure = edges.loc[edges["confidence"] > 0.9, ["source", "target"]]
            places = tuple(table.columns.get_indexer(sure[end]) for end in sure)
            counts = {"sure": len(sure), "false": np.sum(~skeleton(case.truth.matrix)[places])}
            yield {"rows": rows, "code": name} | counts | cost._asdict()


def long():
    """Six weak edges, each with a partial correlation of 0.02, beside strong ones."""
    values = np.random.default_rng(0).normal(size=(1_000_000, 20))
    weak = {(f"x{n}", f"x{n + 6}") for n in range(6)}
    values[:, 6:12] += 0.02 * values[:, :6]
    values[:, 12:] = values[:, 12:].cumsum(axis=1)
    table = pd.DataFrame(values.round(3)).add_prefix("x")
    with released(2) as old:
        compile_kernels(ROOT, old)
        for name, code in {"today": ROOT, "format 2": old}.items():
            edges, cost = consensus_and_cost(table, code=code)
            links = {
                tuple(sorted(edge, key=lambda n: int(n[1:]))) for edge in edges.to_numpy()[:, :2]
            }
            yield {
                "code": name,
                "weak found": len(weak & links),
                "links": len(links),
            } | cost._asdict()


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


def flags():
    series, _ = draw(1000, 0, variables=10, lags=2)
    visits, case = draw(1000, 0, variables=10, visits=10)
    for flag, table in {
        "--time=step": series.assign(step=range(len(series))),
        "--group=person": visits.assign(person=[f"p{n}" for n in case.dependence.groups]),
        "--hidden": draw(2000, 0, hidden=5)[0],
    }.items():
        yield {"flag": flag} | in_turns(table, flagged=([flag], ROOT), plain=([], ROOT))


def growth():
    compile_kernels(ROOT)
    compile_kernels(ROOT, columns=70)
    for kind in ("mixed", "linear"):
        for rows, columns in [(1000, 20), (10_000, 20), (1000, 200), (1000, 1000)]:
            cost = evaluate(draw(rows, 0, variables=columns, mechanism=kind)[0])
            yield {"table": kind, "rows": rows, "columns": columns} | cost._asdict()


PARTS = {part.__name__: part for part in (release, real, first, wide, long, asking, flags, growth)}

if __name__ == "__main__":
    rows = PARTS[sys.argv[1]]()
    print(pd.DataFrame(rows).to_markdown(index=False, floatfmt=".2f"))
