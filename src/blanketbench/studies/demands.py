"""The time and memory that a job is expected to need, from measured runs."""

import csv
import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from blanketbench.core.locations import PROJECT
from blanketbench.learners.built_in import PRESETS
from blanketbench.learners.entry import Entry

RESOURCES = PROJECT / "resources"
START = 3.0  # seconds to start Python, and load the kernels
MARGIN = 3  # a cluster's core can be slower, and a table harder, than the measured ones
SHORT = 180  # seconds; a shorter job shares a cluster job with others
LONG = 3600  # seconds; a batch of probes is cut down to this
FIT_SECONDS = 0.1  # our slowest ranker's, for one target of a system with 250 rows
SONAR_ROWS = 208


class Demand(NamedTuple):
    seconds: float
    megabytes: float

    @property
    def minutes(self) -> int:
        return math.ceil(MARGIN * (self.seconds + START) / 60)


UNMEASURED = Demand(0.5, 500)  # one graph of a user's learner
K2GA_IN_MBR = 0.4  # of its measured time, since the runs of a probe share their scores


def one_graph(entry: Entry, size: float | None = None) -> Demand:
    """`size` is a table's in bytes, or else sonar's. Time follows a power of it."""
    if not (measured := _measured(entry)):
        return UNMEASURED
    preset, row = measured
    zoo, sonar = (dataset_size({"uci": number}) for number in (111, 151))
    assert zoo and sonar
    on_zoo = float(row["zoo_seconds"])
    on_sonar = float(row["sonar_seconds"] or on_zoo * (sonar / zoo) ** 2)  # too slow to measure
    power = max(math.log(on_sonar / on_zoo, sonar / zoo), 0)
    seconds = on_sonar * ((size or sonar) / sonar) ** power
    usual = PRESETS[preset][1].options
    for key in usual.keys() & entry.options.keys() & {"generations", "population"}:
        seconds *= max(entry.options[key], 1) / usual[key]
    return Demand(seconds, float(row["megabytes"]))


def for_probes(entry: Entry, dataset: Mapping[str, Any], graphs: int) -> Demand:
    each = one_graph(entry, dataset_size(dataset))
    return Demand(graphs * each.seconds * (K2GA_IN_MBR if "k2ga" in entry.function else 1), each[1])


def batch_size(entry: Entry, dataset: Mapping[str, Any], graphs: int, most: int) -> int:
    """The probes in one job, each of which has so many `graphs`. Only a measured time cuts it."""
    seconds = for_probes(entry, dataset, graphs).seconds if _measured(entry) else 0
    return max(1, int(LONG / seconds)) if seconds * most > LONG else most


def for_runs(entry: Entry, runs: int, rows: int) -> Demand:
    """On tables whose width is not known yet, and is taken for sonar's."""
    each = one_graph(entry)
    return Demand(runs * each.seconds * max(1, rows / SONAR_ROWS), 2 * each.megabytes)


def for_rankings(fits: float, rows: int) -> Demand:
    return Demand(fits * FIT_SECONDS * max(1, rows / 250) ** 3, 300)


def dataset_size(dataset: Mapping[str, Any]) -> int | None:
    if dataset.get("table"):
        return Path(dataset["table"]).stat().st_size
    shipped = json.loads((RESOURCES / "uci" / "index.json").read_bytes()).get(str(dataset["uci"]))
    return shipped and (RESOURCES / "uci" / shipped["file"]).stat().st_size


def _measured(entry: Entry) -> tuple[str, dict[str, str]] | None:
    """The learner itself, or else another preset of its method."""
    alike = [
        name
        for name in _costs()
        if entry.function == f"blanketbench.learners.{PRESETS[name][0].function}"
    ]
    name = entry.name if entry.name in alike else next(iter(alike), None)
    return (name, _costs()[name]) if name else None


@cache
def _costs() -> dict[str, dict[str, str]]:
    with (RESOURCES / "costs.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["learner"]: row for row in rows if row["zoo_seconds"]}
