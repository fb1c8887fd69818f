"""How a study is described. Shared code knows studies only through this."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from blanketbench.pipeline.settings import SECTIONS

BLOCK = 10  # repeats in one job, so that starting Python hardly counts


class Section(NamedTuple):
    """What results/index.html shows of a study. Files are in its folder, each with a caption."""

    title: str
    about: str
    figures: Mapping[str, str] = {}
    tables: Mapping[str, str] = {}
    findings: str = ""  # `module:function`, from the folder to each claim's finding
    reads: tuple[str, ...] = ()  # the other files that it needs
    drawn_first: Mapping[str, str] = {}  # figures that only some configs make; a name may have a *

    @property
    def files(self) -> list[str]:
        return ["provenance.json", *self.figures, *self.tables, *self.reads]


class StudySpec(NamedTuple):
    uses: tuple[str, ...] = ()  # the config's other keys that its results depend on
    kept: tuple[str, ...] = ()  # what results/reference/ keeps, besides the provenance
    noise: Mapping[str, float] = {}  # how far another processor may move a kept table's cells
    is_paper: bool = False  # the default target runs it
    scores_consensus: bool = False  # its `learners` may name the consensus
    check: Callable[[dict[str, Any]], None] = lambda config: None  # raises InputError
    section: Section | None = None
    # From its section of the config to each source of its cases, with that one's repeats.
    sources: Callable[[dict[str, Any]], Mapping[str, int]] = lambda study: {}
    # For sweep.tsv: the catalogues whose entries its runs name, the lists of its own that count as
    # sweeps, the columns that name an independent unit, and the measures.
    compared: tuple[str, ...] = ()
    axes: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    measures: tuple[str, ...] = ()

    def batches(self, study: dict[str, Any]) -> list[dict[str, Any]]:
        """The wildcards of each job's share of the cases."""
        return [
            {"source": source, "first": first, "last": min(first + BLOCK, repeats) - 1}
            for source, repeats in self.sources(study).items()
            for first in range(0, repeats, BLOCK)
        ]


@cache
def study_specs() -> dict[str, StudySpec]:
    """Every Snakefile imports these, so a study's own module must be quick to import."""
    return {name: resolve_name(f"blanketbench.studies.{name}:SPEC") for name in SECTIONS}


def kept_files(studies: Iterable[str]) -> list[str]:
    """Those that results/reference/ has of each."""
    kept = {name: ["provenance.json", *study_specs()[name].kept] for name in studies}
    return [f"results/{name}/{file}" for name, files in kept.items() if files[1:] for file in files]


def shown_files(studies: Iterable[str]) -> list[str]:
    """Those that results/index.html is made from."""
    sections = {name: study_specs()[name].section for name in studies}
    return [f"results/{name}/{file}" for name, one in sections.items() if one for file in one.files]
