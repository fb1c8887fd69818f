"""The files that a study is saved as."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import yaml

from blanketbench.compare.findings import Findings
from blanketbench.report import bif_export, exports
from blanketbench.report.page.render import render_report
from blanketbench.report.tsv import scores_text, tsv_text

REPEATABLE = """\
# To repeat this study: blanketbench run evaluate --cores all --configfile THIS_FILE
# That writes to results/evaluate/. To update the files beside this one, run `evaluate` again.
"""
FROM_MEMORY = "# To repeat this study, save its data frame, and name that file as the `table`.\n"
Writer = Callable[[Findings], str]


def config_text(config: dict[str, Any]) -> str:
    heading = REPEATABLE if config["evaluate"]["table"] else FROM_MEMORY
    return heading + yaml.safe_dump(config, sort_keys=False)


def writers(learners: list[str], settings: dict[str, Any]) -> dict[str, Writer]:
    files: dict[str, Writer] = {
        "report.html": render_report,
        "scores.tsv": lambda found: scores_text(found.advice.scores),
        "graphs/consensus.tsv": _as_tsv(exports.consensus_table),
        "graphs/consensus.graphml": exports.to_graphml,
        "graphs/consensus.dot": exports.to_dot,
        "pairs.tsv": _as_tsv(exports.pair_table),
        "network.bif": bif_export.consensus_bif,
        "network-names.tsv": _as_tsv(lambda found: bif_export.name_key(found.case.table)),
        "config.yaml": lambda found: config_text(found.config),
    }
    files |= {f"graphs/{name}.tsv": _as_tsv(partial(_learners_edges, name)) for name in learners}
    if settings["rankers"]:
        files["rankers.tsv"] = _as_tsv(lambda found: found.rankings.comparison)
        files["interactions.tsv"] = _as_tsv(lambda found: found.rankings.interactions)
    return files


def result_names(learners: list[str], settings: dict[str, Any]) -> list[str]:
    return list(writers(learners, settings))


def result_files(findings: Findings) -> dict[str, bytes]:
    every = writers(list(findings.runs), findings.settings)
    return {name: write(findings).encode() for name, write in every.items()}


def _as_tsv(tabulate: Callable[[Findings], pd.DataFrame]) -> Writer:
    return lambda findings: tsv_text(tabulate(findings))


def _learners_edges(name: str, findings: Findings) -> pd.DataFrame:
    return exports.edge_table(findings.graph_of(name))
