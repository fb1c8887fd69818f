"""The files that a study is saved as."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import yaml

from blanketbench.checks.warning import warning_table
from blanketbench.compare.findings import Findings
from blanketbench.report import bif_export, exports
from blanketbench.report.file_names import PICTURES, result_names
from blanketbench.report.methods import methods_text
from blanketbench.report.page.render import render_report
from blanketbench.report.pictures import Picture
from blanketbench.report.tsv import scores_text, tsv_text

REPEATABLE = """\
# To repeat this study: blanketbench run evaluate --cores all --configfile THIS_FILE
# That writes to results/evaluate/. To update the files beside this one, run `evaluate` again.
"""
FROM_MEMORY = "# To repeat this study, save its data frame, and name that file as the `table`.\n"
IN_THE_PAGE = (
    *("graphs/consensus.svg", "graphs/consensus.tsv", "pairs.tsv", "effects.tsv", "check.tsv"),
    *("graphs/pag.tsv", "scores.tsv", "methods.md"),
)


def config_text(config: dict[str, Any]) -> str:
    heading = REPEATABLE if config["evaluate"]["table"] else FROM_MEMORY
    return heading + yaml.safe_dump(config, sort_keys=False)


class ResultFiles:
    """Each file's content by its name, made when it is first asked for."""

    def __init__(self, findings: Findings) -> None:
        self.findings, self.made = findings, dict[str, bytes]()
        checked = findings.answers.check is not None  # a graph in memory is in no setting
        self.names = result_names(list(findings.runs), findings.settings | {"dag": checked})
        picture, table = Picture(findings), findings.case.table
        self.writers: dict[str, Callable[[], str | bytes | pd.DataFrame]] = {
            "report.html": self._page,
            "config.yaml": partial(config_text, findings.config),
            "scores.tsv": partial(scores_text, findings.advice.scores),
            "pairs.tsv": partial(exports.pair_table, findings),
            "warnings.tsv": partial(warning_table, findings.description.warnings),
            "effects.tsv": partial(_with_six_digits, findings.answers.effects),
            "check.tsv": partial(_with_six_digits, findings.answers.check),
            "methods.md": partial(methods_text, findings),
            "network.bif": partial(bif_export.consensus_bif, findings),
            "network-names.tsv": partial(bif_export.name_key, table),
            "rankers.tsv": lambda: findings.rankings.comparison,
            "interactions.tsv": lambda: findings.rankings.interactions,
            "graphs/consensus.tsv": partial(exports.consensus_table, findings),
            "graphs/consensus.graphml": partial(exports.to_graphml, findings),
            "graphs/consensus.dot": partial(exports.to_dot, findings),
            "graphs/consensus.dagitty": partial(exports.to_dagitty, findings),
            **{f"graphs/consensus.{kind}": partial(picture.render, kind) for kind in PICTURES},
        }
        for name in findings.runs:
            self.writers[f"graphs/{name}.tsv"] = partial(
                exports.edge_table, findings.graph_of(name), table
            )
        if findings.answers.pag:
            self.writers["graphs/pag.tsv"] = partial(exports.pag_table, findings)

    def __getitem__(self, name: str) -> bytes:
        if name not in self.made:
            content = self.writers[name]()
            text = tsv_text(content) if isinstance(content, pd.DataFrame) else content
            self.made[name] = text.encode() if isinstance(text, str) else text
        return self.made[name]

    def all(self) -> dict[str, bytes]:
        return {name: self[name] for name in self.names}

    def _page(self) -> str:
        offered = {name: self[name] for name in IN_THE_PAGE if name in self.names}
        return render_report(self.findings, offered)


def _with_six_digits(table: pd.DataFrame) -> str:
    """Not six decimals: an effect of one dollar, or a p-value, can be far smaller than that."""
    return table.to_csv(sep="\t", index=False, lineterminator="\n", float_format="%.6g")
