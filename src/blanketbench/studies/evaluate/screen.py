from collections.abc import Mapping
from pathlib import Path

# `judge` calls this by name. Imported here, its code is a part of this job's key.
import blanketbench.compare.standing  # noqa: F401
from blanketbench.analysis.findings import judge
from blanketbench.compare.budget import spares_probes
from blanketbench.compare.runs import Runs, gather
from blanketbench.learners.entry import Entry
from blanketbench.pipeline.plain import read_plain
from blanketbench.pipeline.workers import Workers


def screen(
    comparison: Path, graph: Path, parts: list[Path], entries: list[dict], budget: str
) -> Mapping[str, str]:
    """The learners that need meet no probes, each with the reason."""
    stored, learners = read_plain(comparison), list(map(Entry.of, entries))
    if not spares_probes(budget, stored.case.table):
        return {}
    return judge(Workers(), read_plain(graph), stored, learners, gathered(parts, learners)).behind


def gathered(parts: list[Path], learners: list[Entry]) -> dict[str, Runs]:
    return {
        entry.name: gather(read_plain(path) for path in parts if path.parent.name == entry.name)
        for entry in learners
    }
