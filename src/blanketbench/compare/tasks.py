"""How a learner's runs are split up, so that a slow learner can use every core."""

import zlib
from typing import NamedTuple

RUNS_IN_A_TASK = 10  # each task starts a process, which costs about as much as a quick run
USERS_CASE = "evaluate/case"


class Task(NamedTuple):
    whole: bool = False  # the run on all rows
    folds: tuple[int, ...] = ()
    probes: tuple[int, ...] = ()
    twins: int = 0


def split_runs(folds: int, probes: int) -> list[Task]:
    """The whole table comes first and alone: if that run fails, the others are never started."""
    fold_tasks = [Task(folds=share) for share in _shares(folds)]
    return [Task(whole=True), *fold_tasks, *(Task(probes=share) for share in _shares(probes))]


def _shares(runs: int) -> list[tuple[int, ...]]:
    count = -(-runs // RUNS_IN_A_TASK)
    return [tuple(range(part, runs, count)) for part in range(count)]


def case_seed(seed: int, case: str) -> int:
    """`case` is a name that no other has, in any study."""
    return zlib.crc32(f"{seed} {case}".encode())
