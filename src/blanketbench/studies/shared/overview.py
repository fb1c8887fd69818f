"""Put the page together from the files in results/. Each study's spec says what it shows."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from blanketbench.core.locations import TEMPLATES
from blanketbench.core.reads import watched
from blanketbench.core.tsv import read_tsv
from blanketbench.pipeline.config import resolve_config
from blanketbench.report.page.templates import template
from blanketbench.studies.spec import Section, study_specs

NO_MEASURE_OF_SIZE = ("seed", "resamples", "timeout", "batch", "uci", "download")


def render_overview(results: Path) -> str:
    specs = sorted(study_specs().items(), key=lambda item: (not item[1].is_paper, item[0]))
    sections = {name: spec.section for name, spec in specs if spec.section}
    shown = {
        name: _content(results / name, section)
        for name, section in sections.items()
        if all((results / name / file).is_file() for file in section.files)
    }
    return template("overview.html").render(sections=sections, shown=shown)


def _content(folder: Path, section: Section) -> dict[str, Any]:
    config = json.loads((folder / "provenance.json").read_bytes())["config"]
    return {
        "shortfalls": list(shortfalls(config, resolve_config({}))),
        "findings": resolve_name(section.findings)(folder) if section.findings else {},
        "tables": {name: read_tsv(folder / name) for name in section.tables},
        "figures": {
            name: base64.b64encode((folder / name).read_bytes()).decode()
            for name in section.figures
        },
    }


def shortfalls(used: Any, full: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    """Where a config asks for less than the full one: a lower number, or a shorter list."""
    key = ".".join(path)
    if isinstance(used, dict) and isinstance(full, dict):
        for name in sorted(used.keys() & full.keys()):
            yield from shortfalls(used[name], full[name], (*path, name))
    elif isinstance(used, list) and isinstance(full, list):
        if lacking := [str(item) for item in full if item not in used]:
            yield f"{key} lacks {', '.join(lacking)}"
    elif isinstance(used, int) and path[-1] not in NO_MEASURE_OF_SIZE:
        most = max(full.values()) if isinstance(full, dict) else full
        if isinstance(most, int) and used < most:
            yield f"{key} is {used}, not {most}"


def write(papers: list[Path], claims: list[str]) -> str:
    """`claims` name the code that judges them, which is thereby a part of the job's key."""
    watched(TEMPLATES)
    return render_overview(papers[0].parents[1])
