"""What a run cost, from its jobs' logs, and the wall time to expect on more cores.

python benchmarks/job_times.py [FOLDER]

A part of the ranking study is enough, if it has run each ranker at each size.
"""

import heapq
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from blanketbench.pipeline.config import resolve_config
from blanketbench.studies.ranking.jobs import system_cells

LONG = r"/graphs/|/(relevance|runs|rankers)/(?!(.*/)?(lr|empty|random)\.log)|/advise|/wide/"
LOCAL_CORES = 4  # as in profiles/slurm


def read_jobs(logs: Path) -> pd.DataFrame:
    rows = []
    for path in logs.glob("*/**/*.log"):
        if cost := re.search(r"finished: ([\d.]+) processor seconds, (\d+) MB", path.read_text()):
            name = path.relative_to(logs).as_posix()
            study = name.partition("/")[0].replace("datasets", "mbr")
            rows.append([name, study, bool(re.search(LONG, name)), float(cost[1]), int(cost[2])])
    return pd.DataFrame(sorted(rows), columns=["name", "study", "long", "seconds", "mb"])


def at_full_scale(jobs: pd.DataFrame) -> pd.DataFrame:
    """Repeat the measured ranking jobs of each stage, size and ranker to the default's number."""
    systems = Counter(cell["variables"] for cell in system_cells(resolve_config({})["ranking"]))
    kinds = jobs["name"].str.extract(r"^ranking/(\w+)/\w+/d(\d+)/noise[^/]+/\d+(.*)")
    parts = [jobs[kinds[0].isna()]]
    for (_, size, _), measured in jobs.groupby([kinds[0], kinds[1], kinds[2]]):
        parts.append(measured.iloc[np.arange(systems[int(size)]) % len(measured)])
    return pd.concat(parts)


def makespan(seconds: pd.Series, cores: int) -> float:
    """Each job goes to the core that is free first, in no helpful order."""
    free_at = [0.0] * cores
    for job in seconds.sort_values().sample(frac=1, random_state=0):
        heapq.heapreplace(free_at, free_at[0] + job)
    return max(free_at)


if __name__ == "__main__":
    measured = read_jobs(Path(*sys.argv[1:], "logs"))
    jobs = at_full_scale(measured)
    print(f"{len(measured)} of these {len(jobs)} jobs were measured")
    costs = jobs.groupby("study").agg(
        jobs=("seconds", "size"),
        long_jobs=("long", "sum"),
        processor_minutes=("seconds", lambda seconds: seconds.sum() / 60),
        longest_seconds=("seconds", "max"),
        peak_mb=("mb", "max"),
    )
    print(costs.to_markdown(floatfmt=".0f"))
    papers = jobs[jobs["study"].isin(["mbr", "ranking"])]
    for cores in (2, 8, 64, 200):
        long = makespan(papers["seconds"][papers["long"]], cores)
        small = makespan(papers["seconds"][~papers["long"]], min(cores, LOCAL_CORES))
        print(f"both papers on {cores} cores: {(long + small) / 60:.1f} minutes")
