"""A study's tables, by the names of their files."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from blanketbench.checks.warning import warning_table
from blanketbench.report import exports
from blanketbench.report.file_names import OF_AN_EXPOSURE
from blanketbench.report.findings import Findings
from blanketbench.report.graph_plan import graph_plan


def table_makers(findings: Findings) -> dict[str, Callable[[], pd.DataFrame]]:
    """Only of the tables that this study has."""
    answers, table = findings.answers, findings.case.table
    ready = {
        "scores.tsv": findings.advice.scores,
        "rankers.tsv": findings.rankings.comparison,
        "interactions.tsv": findings.rankings.interactions,
        "effects.tsv": answers.effects,
        "check.tsv": answers.check,
        "blanket.tsv": answers.blanket,
        "ranking.tsv": answers.ranking,
        "associations.tsv": answers.associations,
        "what-if.tsv": answers.what_if,
    }
    if answers.named:
        ready |= {f"{name}.tsv": getattr(answers.named, name) for name in OF_AN_EXPOSURE}
        ready["subgroups.tsv"] = answers.named.subgroups if answers.question.by else None
    makers = {name: frame.copy for name, frame in ready.items() if frame is not None}
    makers.setdefault("plan.tsv", partial(graph_plan, findings))
    makers |= {
        "pairs.tsv": partial(exports.pair_table, findings),
        "warnings.tsv": partial(warning_table, findings.warnings),
        "graphs/consensus.tsv": partial(exports.consensus_table, findings),
    }
    for name in findings.runs:
        makers[f"graphs/{name}.tsv"] = partial(exports.edge_table, findings.graph_of(name), table)
    if answers.pag:
        makers["graphs/pag.tsv"] = partial(exports.pag_table, findings)
    return makers
