"""Put the page together from the files in results/. Each study's spec says what it shows."""

import base64
import json
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from blanketbench.core.locations import PROJECT, TEMPLATES
from blanketbench.core.reads import watched
from blanketbench.core.tsv import read_tsv
from blanketbench.report.page.templates import template
from blanketbench.studies.shared.changes import changes, shortfalls
from blanketbench.studies.shared.glossary import methods_in_words
from blanketbench.studies.spec import Section, study_specs
from blanketbench.studies.sweeps import study_variants

SWEEP_FIGURES = {"figures/sweep_*.png": "The sweep of {}."}
SWEEP_TABLES = {"sweep.tsv": "Each measure against each setting"}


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
    # The reference's, since the defaults themselves may have been edited.
    standard = watched(PROJECT / "results" / "reference" / folder.name / "provenance.json")
    ours, theirs = (
        json.loads(path.read_bytes()) for path in (folder / "provenance.json", standard)
    )
    config, changed = ours["config"], list(changes(ours["config"], theirs["config"]))
    findings = resolve_name(section.findings)(folder) if section.findings else {}
    figures = _captioned(folder, {**section.drawn_first, **section.figures, **SWEEP_FIGURES})
    tables = _captioned(folder, {**section.tables, **SWEEP_TABLES})
    return {
        "version": ours["versions"].get("blanketbench", ""),
        "shortfalls": list(shortfalls(config, theirs["config"])),
        "changes": changed,
        "first_values": study_variants(folder.name, config[folder.name])[folder.name],
        "methods": methods_in_words(config, folder.name),
        "findings": [
            (claim, finding, [one for one in changed if one.bears_on(finding.rests_on)])
            for claim, finding in findings.items()
        ],
        "tables": [(name, caption, read_tsv(folder / name)) for name, caption in tables.items()],
        "figures": [
            (name, caption, base64.b64encode((folder / name).read_bytes()).decode())
            for name, caption in figures.items()
        ],
    }


def _captioned(folder: Path, captions: dict[str, str]) -> dict[str, str]:
    """Those that exist. A caption's {} is what stands for the * in its name."""
    found: dict[str, str] = {}
    for pattern, caption in captions.items():
        before, after = pattern.partition("*")[0], pattern.rpartition("*")[2]
        for path in sorted(folder.glob(pattern)):
            name = path.relative_to(folder).as_posix()
            found.setdefault(name, caption.format(name.removeprefix(before).removesuffix(after)))
    return found


def write(papers: list[Path], claims: list[str]) -> str:
    """`claims` name the code that judges them, which is thereby a part of the job's key."""
    watched(TEMPLATES)
    return render_overview(papers[0].parents[1])
