"""Say now and then how long a whole run has left."""

import re
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from threading import Thread
from typing import Any, NamedTuple

SECONDS_BETWEEN_LINES = 60
TELLING_SHARE = 0.04  # of the jobs; the first few say little of the rest
SAME_WORK = ("first", "last", "instance", "noise", "repeat")  # wildcards that hardly change a cost


class Work(NamedTuple):
    kind: tuple[str, ...]  # its rule, then what sets its cost
    seconds: float | None  # if it has finished


def share_left(jobs: Sequence[Work]) -> float | None:
    """The work to come over the work done. A job costs what the most alike finished ones did."""
    costs = defaultdict(list)
    for kind, seconds in jobs:
        for length in range(len(kind) + 1) if seconds else ():
            costs[kind[:length]].append(seconds or 0)
    if len(costs[()]) <= TELLING_SHARE * len(jobs):
        return None
    means = {kind: fmean(seconds) for kind, seconds in costs.items()}
    waiting = [job.kind for job in jobs if job.seconds is None]
    alike = (next(k[:n] for n in range(len(k), -1, -1) if k[:n] in means) for k in waiting)
    return sum(means[kind] for kind in alike) / sum(costs[()])


def show_time_left(dag: Any) -> None:
    """`dag` is Snakemake's."""
    jobs, started = [job for job in dag.needrun_jobs() if job.log], time.monotonic()

    def watch() -> None:
        while True:
            time.sleep(SECONDS_BETWEEN_LINES)
            share = share_left([_work(job, dag.finished(job)) for job in jobs])
            if share is not None:
                minutes = share * (time.monotonic() - started) / 60
                print(f"About {max(1, minutes):.0f} min left.", file=sys.stderr, flush=True)

    Thread(target=watch, daemon=True).start()


def _work(job: Any, is_finished: bool) -> Work:
    keys = [value for name, value in job.wildcards.items() if name not in SAME_WORK]
    log = Path(job.log[0])
    seconds = _logged_seconds(log) if is_finished and log.exists() else None
    return Work((job.rule.name, *keys), seconds)


@cache  # a finished job's log does not change
def _logged_seconds(log: Path) -> float:
    found = re.findall(r"^finished: ([\d.]+)", log.read_text(errors="replace"), re.M)
    return float(found[-1]) if found else 0.0
