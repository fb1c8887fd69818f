"""One K2GA fit on sonar, and at ten times its rows and its columns, each in a fresh process.

python benchmarks/k2ga_scaling.py [--with-peer]   (the peer takes minutes on the wide table)
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from k2ga_speed import TABLES, agrum

import blanketbench as bb
from blanketbench.core.binning import bin_table


def enlarged(more_rows: int, more_columns: int) -> pd.DataFrame:
    """Copies of sonar with a fifth of their cells redrawn; side by side, rows are shuffled too."""
    sonar = bin_table(pd.read_csv(TABLES / "sonar.tsv", sep="\t"), 3).to_numpy()
    rng = np.random.default_rng(0)
    blocks = [rng.permutation(np.tile(sonar, (more_rows, 1))) for _ in range(more_columns)]
    table = np.hstack(blocks)
    table = np.where(rng.random(table.shape) < 0.2, rng.permuted(table, axis=0), table)
    return pd.DataFrame(table).add_prefix("v")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(size: tuple[int, int]) -> dict[str, float]:
    frame = enlarged(*size)
    bb.K2GA(1, 1).fit(frame.iloc[:5, :2])
    before, started = peak_megabytes(), time.process_time()
    bb.K2GA(100, 20).fit(frame)
    result = {"rows": len(frame), "columns": frame.shape[1], "s": time.process_time() - started}
    result |= {"peak MB": peak_megabytes(), "MB over the loaded process": peak_megabytes() - before}
    if size[1] == 1 or "--with-peer" in sys.argv:
        result["pyAgrum / k2ga"] = agrum(frame)[1] / result["s"]
    return result


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        results = pd.DataFrame(pool.map(measure, [(1, 1), (10, 1), (1, 10)]))
    print(results.to_markdown(index=False, floatfmt=".4g"))
