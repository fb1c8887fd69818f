"""The files that a study is saved as."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import yaml

from blanketbench.core.tsv import scores_text, tsv_text
from blanketbench.report import bif_export, exports
from blanketbench.report.file_names import EXACT, OF_AN_EXPOSURE, PICTURES, result_names
from blanketbench.report.findings import Findings
from blanketbench.report.methods import methods_paragraph, methods_text
from blanketbench.report.page.render import render_report
from blanketbench.report.pictures import Picture
from blanketbench.report.summary import summarise
from blanketbench.report.tables import table_makers

REPEATABLE = """\
# To repeat this study: blanketbench run evaluate --cores all --configfile .blanketbench/config.yaml
# That writes to results/evaluate/. To update the files beside this one, run `evaluate` again.
# Only that copy is exact: the shared one has no absolute path, and withholds rare values.
"""
FROM_MEMORY = "# To repeat this study, save its data frame, and name that file as the `table`.\n"
OF_LEARN = "# The settings that `blanketbench learn` was given.\n"
# These get six digits and not six decimals: an effect of one dollar can be far smaller than that.
ON_ANY_SCALE = [f"{name}.tsv" for name in ("effects", *OF_AN_EXPOSURE, "subgroups", "check")]
ON_ANY_SCALE += ["associations.tsv", "what-if.tsv"]
IN_THE_PAGE = (
    *("graphs/consensus.svg", "graphs/consensus.tsv", "pairs.tsv", *ON_ANY_SCALE),
    *("graphs/pag.tsv", "scores.tsv", "blanket.tsv", "ranking.tsv", "methods.md"),
)


def config_text(config: dict[str, Any]) -> str:
    heading = REPEATABLE if config["evaluate"]["table"] else FROM_MEMORY
    heading = heading if config["evaluate"]["learners"] else OF_LEARN
    return heading + yaml.safe_dump(config, sort_keys=False)


def exact_files(findings: Findings) -> dict[str, bytes]:
    """For the private folder."""
    table, notes = findings.case.table, findings.description.notes
    read = tsv_text(findings.description.columns)
    texts = [
        "\n\n".join([str(summarise(findings)), "\n".join(notes), read]),
        config_text(findings.config),
        bif_export.consensus_bif(findings),
        tsv_text(bif_export.name_key(table, table.bins)),
    ]
    return {name: text.encode() for name, text in zip(EXACT, texts, strict=True)}


class ResultFiles:
    """Each file's content by its name, made when it is first asked for."""

    def __init__(self, findings: Findings) -> None:
        self.findings, self.made = findings, dict[str, bytes]()
        checked = findings.answers.check is not None  # a graph in memory is in no setting
        self.names = result_names(list(findings.runs), findings.settings | {"dag": checked})
        self.tables, picture = table_makers(findings), Picture(findings)
        bins = bif_export.shared_bins(findings.case.table)
        self.writers: dict[str, Callable[[], str | bytes]] = {
            **{name: partial(self._tsv, name) for name in self.tables},
            "report.html": self._page,
            "config.yaml": partial(config_text, findings.config),
            "scores.tsv": partial(scores_text, findings.advice.scores),
            "methods.md": lambda: methods_text(methods_paragraph(findings)),
            "network.bif": partial(bif_export.consensus_bif, findings, bins),
            "network-names.tsv": lambda: tsv_text(bif_export.name_key(findings.case.table, bins)),
            "graphs/consensus.graphml": partial(exports.to_graphml, findings),
            "graphs/consensus.dot": partial(exports.to_dot, findings),
            "graphs/consensus.dagitty": partial(exports.to_dagitty, findings),
            **{f"graphs/consensus.{kind}": partial(picture.render, kind) for kind in PICTURES},
        }

        self.names = [name for name in self.names if name in self.writers]  # format 3 has fewer

    def __getitem__(self, name: str) -> bytes:
        if name not in self.made:
            content = self.writers[name]()
            self.made[name] = content.encode() if isinstance(content, str) else content
        return self.made[name]

    def all(self) -> dict[str, bytes]:
        return {name: self[name] for name in self.names}

    def _page(self) -> str:
        offered = {name: self[name] for name in IN_THE_PAGE if name in self.names}
        return render_report(self.findings, offered)

    def _tsv(self, name: str) -> str:
        table = self.tables[name]()
        return any_scale_text(table) if name in ON_ANY_SCALE else tsv_text(table)


def any_scale_text(table: pd.DataFrame) -> str:
    return tsv_text(table, digits=6)
