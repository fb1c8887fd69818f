"""What one graph costs each built-in method. Cluster jobs ask for time and memory by this.

python benchmarks/learner_costs.py > resources/costs.tsv
"""

import resource
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
from measuring import ROOT
from threadpoolctl import threadpool_limits

from blanketbench.learners.availability import is_installed
from blanketbench.learners.built_in import PRESETS
from blanketbench.learners.catalogue import Catalogue
from blanketbench.learners.failure import LearnerError
from blanketbench.learners.supervisor import supervised
from blanketbench.pipeline.config import resolve_config
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.scenarios.even_probes import discrete_probes
from blanketbench.studies.mbr.learn import packed_graphs

PATIENCE, ENOUGH = 60, 0.5  # seconds: the most for one graph, and the least for a timing


def timings(entry, name):
    """The first run only loads. Later ones take more probes, as a job does."""
    table = read_table(str(ROOT / f"resources/uci/{name}.tsv"), Reading()).table
    probes, trains = discrete_probes(table.bins.codes, 64, 0), np.ones((1, table.rows), bool)
    for count in (1, 1, 8, 64):
        started = time.perf_counter()
        packed_graphs(entry, table, probes, range(count), trains, 1, 0)
        seconds = time.perf_counter() - started
        peak = max(resource.getrusage(who).ru_maxrss for who in (0, -1)) / 1024
        yield seconds, seconds / count, peak


def cost(entry, name):
    """A graph that outlasts our patience has no seconds."""
    try:
        for turn, (seconds, each, peak) in enumerate(
            supervised(partial(timings, entry, name), PATIENCE)
        ):
            if seconds > (ENOUGH if turn else PATIENCE / 4) or turn == 3:
                return float(f"{each:.2g}"), round(peak)
    except LearnerError as error:
        print(entry.name, name, error.detail, file=sys.stderr)
    return np.nan, np.nan


if __name__ == "__main__":
    threadpool_limits(1)
    learners, rows = Catalogue(resolve_config({})), []
    for name, (method, _) in PRESETS.items():
        if is_installed(method.needs) and not (method.takes_case or method.needs_measurements):
            (zoo, small), (sonar, large) = (cost(learners[name], t) for t in ("zoo", "sonar"))
            rows.append([name, zoo, sonar, np.fmax(small, large)])
    table = pd.DataFrame(rows, columns=["learner", "zoo_seconds", "sonar_seconds", "megabytes"])
    table.astype({"megabytes": "Int64"}).to_csv(sys.stdout, sep="\t", index=False)
