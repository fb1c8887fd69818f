"""Keep results/index.html in step with the other studies.

They are not its rule's inputs, or the default target would rerun them under its own config.
"""

import sys
from pathlib import Path

from blanketbench.pipeline.runner import run_step
from blanketbench.studies.spec import study_specs

PAGE = "results/index.html"


def shown_files(only_papers: bool) -> list[str]:
    return [
        f"results/{name}/{file}"
        for name, spec in study_specs().items()
        if spec.section and (spec.is_paper or not only_papers)
        for file in spec.section.files
    ]


def refresh_and_announce(started: float) -> None:
    """If this run, which began at `started`, has made the page or anything that it shows."""
    page, papers = Path(PAGE), shown_files(only_papers=True)
    if not page.exists():
        return
    files = map(Path, shown_files(only_papers=False))
    if any(file.exists() and file.stat().st_mtime > page.stat().st_mtime for file in files):
        run_step("shared.overview:write", {}, {"papers": papers}, {"page": PAGE})
    if page.stat().st_mtime >= started:
        print(f"The results are at {page.resolve()}", file=sys.stderr, flush=True)
