"""How a study is described. Shared code knows studies only through this."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

NOT_STUDIES = ("shared", "spec", "config")


class Section(NamedTuple):
    """What results/index.html shows of a study. Files are in its folder, each with a caption."""

    title: str
    about: str
    figures: Mapping[str, str] = {}
    tables: Mapping[str, str] = {}
    findings: str = ""  # `module:function`, from the folder to each claim's finding
    reads: tuple[str, ...] = ()  # the other files that it needs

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


@cache
def study_specs() -> dict[str, StudySpec]:
    """Every Snakefile imports these, so a study's own module must be quick to import."""
    names = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    return {
        name: importlib.import_module(f"blanketbench.studies.{name}").SPEC
        for name in names
        if name not in NOT_STUDIES
    }
