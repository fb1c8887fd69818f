"""A logger plugin for Snakemake, which says now and then how long a run has left."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from logging import LogRecord
from statistics import fmean
from threading import Thread
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

SECONDS_BETWEEN_LINES = 60


def share_left(planned: Mapping[str, int], seconds: Mapping[str, Sequence[float]]) -> float:
    """The work to come over the work done. A job costs what its rule's finished ones did."""
    every = [one for of_rule in seconds.values() for one in of_rule]
    done = {rule: seconds.get(rule, ()) for rule in planned}
    left = ((planned[rule] - len(done[rule])) * fmean(done[rule] or every) for rule in planned)
    return sum(left) / sum(every)


class LogHandler(LogHandlerBase):
    writes_to_stream = writes_to_file = needs_rulegraph = False  # Snakemake's own output stays
    has_filter = has_formatter = True

    def __post_init__(self) -> None:
        self.planned: dict[str, int] = {}
        self.running: dict[int, tuple[str, float]] = {}
        self.seconds: dict[str, list[float]] = defaultdict(list)
        Thread(target=self._speak, daemon=True).start()

    def emit(self, record: LogRecord) -> None:
        said: dict[str, Any] = vars(record)
        if said.get("event") == LogEvent.RUN_INFO:
            self.planned = {rule: jobs for rule, jobs in said["stats"].items() if rule != "total"}
            self.started = record.created
        elif said.get("event") == LogEvent.JOB_INFO:
            self.running[said["jobid"]] = said["rule_name"], record.created
        elif said.get("event") == LogEvent.JOB_FINISHED and said["job_id"] in self.running:
            rule, started = self.running.pop(said["job_id"])
            self.seconds[rule].append(record.created - started)

    def _speak(self) -> None:
        while True:
            time.sleep(SECONDS_BETWEEN_LINES)
            if self.planned and (seconds := dict(self.seconds)):
                minutes = share_left(self.planned, seconds) * (time.time() - self.started) / 60
                jobs = f"{sum(map(len, seconds.values()))} of {sum(self.planned.values())} jobs"
                print(f"{jobs} are done. About {max(1, minutes):.0f} min left.", flush=True)
