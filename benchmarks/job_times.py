"""What a run cost, from its jobs' logs, and the wall time to expect on more cores.

python benchmarks/job_times.py [FOLDER]
"""

import heapq
import re
import sys
from pathlib import Path

import pandas as pd

LOCAL_CORES = 4  # as in profiles/slurm


def read_jobs(logs: Path) -> pd.DataFrame:
    rows = []
    for path in logs.glob("*/**/*.log"):
        if cost := re.search(r"finished: ([\d.]+) processor seconds, (\d+) MB", path.read_text()):
            name = path.relative_to(logs).as_posix()
            study = name.partition("/")[0].replace("datasets", "mbr")
            is_long = path.with_suffix(".tsv").exists()  # those that go to a cluster are measured
            rows.append([name, study, is_long, float(cost[1]), int(cost[2])])
    return pd.DataFrame(sorted(rows), columns=["name", "study", "long", "seconds", "mb"])


def makespan(seconds: pd.Series, cores: int) -> float:
    """Each job goes to the core that is free first, in no helpful order."""
    free_at = [0.0] * cores
    for job in seconds.sort_values().sample(frac=1, random_state=0):
        heapq.heapreplace(free_at, free_at[0] + job)
    return max(free_at)


if __name__ == "__main__":
    jobs = read_jobs(Path(*sys.argv[1:], "logs"))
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
