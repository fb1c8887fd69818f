"""Open a saved study again."""

from pathlib import Path
from typing import TYPE_CHECKING, NoReturn
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from blanketbench.analysis.keywords import PathLike
from blanketbench.analysis.study import Study
from blanketbench.checks.warning import warning_table
from blanketbench.core.case import Aside
from blanketbench.core.errors import InputError
from blanketbench.core.tsv import read_tsv
from blanketbench.pipeline.plain import read_plain
from blanketbench.report.file_names import STATE
from blanketbench.report.findings import Findings

if TYPE_CHECKING:
    import networkx

TEXT = [
    *("source", "target", "learner", "detail", "columns", "given", "cause", "contrast"),
    *("adjust_for", "dag_adjust_for", "note", "caveat", "settle_with", "column", "by", "level"),
    *("role", "reason", "reference_model"),
]


def load(folder: PathLike) -> Study:
    """Open what `Study.save` or `--out` wrote, in this release or an earlier one.

    Examples
    --------
    >>> bb.learn(frame, first=["rain"]).save("study")
    >>> bb.load("study").graphs["consensus"]
    [('rain', 'soil'), ('soil', 'moss')]
    """
    folder = Path(folder)
    if not (folder / STATE).is_file():
        if not (folder / "graphs/consensus.tsv").is_file():
            raise InputError(f"{folder} holds no study: name a folder that one was saved in")
        return _TablesOnly(folder)
    try:
        return Study(_with_ids(read_plain(folder / STATE)))
    except (BadZipFile, EOFError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder / STATE} is damaged, or from a later release ({error}): delete it to open "
            "the tables alone, or run the study again"
        ) from error


def _with_ids(findings: Findings) -> Findings:
    """Format 3 kept no ids, but only the groups that it had found by one."""
    rows, found = findings.all_rows, [w for w in findings.warnings if w.kind == "grouped"]
    if not rows or rows.aside or not found or found[0].columns[0] in rows.table.names:
        return findings
    ids = Aside(found[0].columns[0], "identifier", values=np.array(rows.dependence.blocks, float))
    return findings._replace(all_rows=rows._replace(aside=[ids]))


class _TablesOnly(Study):
    """A folder without the fitted state, such as those of formats 1 and 2."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _table(self, file: str) -> pd.DataFrame | None:
        if not (self._folder / file).is_file():
            return warning_table([]) if file == "warnings.tsv" else None
        table = read_tsv(self._folder / file, TEXT)
        return table.fillna(dict.fromkeys(TEXT, ""))

    @property
    def _findings(self) -> NoReturn:  # type: ignore[override]
        raise InputError(
            f"{self._folder} has its tables, but not the fitted model that a new question needs: "
            "run it again with `evaluate`"
        )

    def to_networkx(self) -> "networkx.DiGraph":
        import networkx

        return networkx.read_graphml(self._folder / "graphs/consensus.graphml")

    def _files(self) -> dict[str, bytes]:
        paths = [*self._folder.glob("[!.]*.*"), *self._folder.glob("graphs/*.*")]
        files = (path for path in paths if path.is_file())
        return {path.relative_to(self._folder).as_posix(): path.read_bytes() for path in files}

    def __repr__(self) -> str:
        return f"The tables of the study in {self._folder}, which recommends {self.recommended}."

    def _repr_html_(self) -> None:
        return None
