"""`blanketbench evaluate` on 2 cores, as tables grow. Ratios are to the first case of each kind.

python benchmarks/evaluate_speed.py [KIND:COLUMNS:ROWS:BUDGET]...
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import blanketbench as bb
from blanketbench.scenarios.networks import random_network, sample
from blanketbench.scenarios.systems import generate_system

SIZES = ["20:1000:quick", "20:1000:standard", "20:10000:quick", "200:10000:quick"]


def make_table(kind: str, columns: int, rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    if kind == "categorical":
        values = sample(random_network(columns, 1.5, 1.5, rng), rows, rng).T
    else:
        values = generate_system("piecewise", columns, 0.2, rows, rng).values.round(4)
    return pd.DataFrame(values).add_prefix("v")


def measure(case: str) -> dict[str, object]:
    """Memory is the peak of all the command's processes together."""
    kind, columns, rows, budget = case.split(":")
    command = [str(Path(sys.executable).with_name("blanketbench")), "evaluate", "table.csv"]
    command += ["--out", "out", "--budget", budget, "--cores", "2"]
    with tempfile.TemporaryDirectory() as folder:
        make_table(kind, int(columns), int(rows)).to_csv(Path(folder, "table.csv"), index=False)
        started, peak = time.perf_counter(), 0
        run = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [run, *run.children(True)]))
            time.sleep(0.25)
        seconds = time.perf_counter() - started
        assert (pd.read_csv(Path(folder, "out/scores.tsv"), sep="\t")["status"] == "ok").all()
    keys = {"kind": kind, "columns": columns, "rows": rows, "budget": budget}
    return keys | {"seconds": seconds, "MB": peak / 2**20}


if __name__ == "__main__":
    bb.K2GA(1, 1).fit(pd.DataFrame({"compile": [0, 1]}))
    cases = sys.argv[1:] or [f"{k}:{size}" for k in ("categorical", "continuous") for size in SIZES]
    results = pd.DataFrame(map(measure, cases))
    costs = results.groupby("kind")[["seconds", "MB"]]
    ratios = (results[["seconds", "MB"]] / costs.transform("first")).add_suffix(" ratio")
    print(results.join(ratios).to_markdown(index=False, floatfmt=".1f"))
