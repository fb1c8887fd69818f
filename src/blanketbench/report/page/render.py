"""Fill the templates of the report, and of a notebook's view."""

import base64
import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.compare.rankers import RANKED_ROWS
from blanketbench.core.versions import installed_versions
from blanketbench.learners.words import describe, rerun_flag
from blanketbench.measures.accuracy import truth_scores
from blanketbench.measures.catalogue import MEASURES
from blanketbench.posterior.posterior import Posterior
from blanketbench.queries.blanket import blanket_table
from blanketbench.rankers.words import RANKER_WORDS
from blanketbench.report import answer_words
from blanketbench.report.bif_export import fitted_dag, shared_bins
from blanketbench.report.findings import Findings
from blanketbench.report.links import MOST_LINKS
from blanketbench.report.methods import methods_paragraph, references
from blanketbench.report.page import explorer
from blanketbench.report.page.charts import association_curves, forest_rows
from blanketbench.report.page.detection import detection_curves
from blanketbench.report.page.templates import template
from blanketbench.report.summary import summarise
from blanketbench.report.use_words import members

MEDIA = {".svg": "image/svg+xml", ".tsv": "text/tab-separated-values", ".md": "text/markdown"}


def render_summary(findings: Findings) -> str:
    return template("summary.html").render(
        summary=summarise(findings),
        leading=explorer.leading_figure(findings),
        answers=findings.answers,
    )


def render_report(findings: Findings, downloads: dict[str, bytes]) -> str:
    table, advice = findings.case.table, findings.advice
    graph, rankers = explorer.explorer_of(findings), findings.rankings.comparison.to_dict("records")
    interactions = explorer.shown_interactions(findings)
    return template("report.html").render(
        title=findings.description.title,
        notes=[*findings.description.notes, *findings.answers.notes, *findings.settings["notes"]],
        columns=findings.description.columns.to_dict("records"),
        data=table.present,
        rows=findings.available_rows,
        is_series=bool(table.lags),
        study=findings.settings,
        knowledge=findings.case.knowledge,
        is_informed=bool(findings.case.knowledge.names or table.lags),
        summary=summarise(findings),
        answers=findings.answers,
        effects=forest_rows(findings),
        scale=findings.answers.scale,
        edits=answer_words.edits(findings.answers),
        explorer=graph,
        most_links=MOST_LINKS,
        consensus_accuracy=truth_scores(findings.posterior.consensus.graph, findings.case),
        learners=_learner_rows(findings),
        measures=[measure for measure in MEASURES if measure.name in advice.scores],
        detection=findings.entries
        and detection_curves(advice.records[advice.records["learner"].isin(findings.voters)]),
        members=[]
        if findings.answers.blanket is None
        else members(findings.answers).to_dict("records"),
        curves=association_curves(findings),
        blankets=_blanket_rows(findings.posterior),
        rankers=rankers,
        ranker_words=RANKER_WORDS,
        ranked_rows=RANKED_ROWS,
        interactions=rankers and explorer.interaction_figure(interactions, table.names),
        unshown_interactions=len(findings.rankings.interactions) - len(interactions),
        unfitted=(
            findings.posterior.consensus.dag ^ fitted_dag(findings, shared_bins(table))
        ).sum(),
        methods=(paragraph := methods_paragraph(findings)),
        references=references(paragraph),
        downloads={Path(name).name: _address(name, content) for name, content in downloads.items()},
        versions=installed_versions(),
        settings=dict(_settings(findings.config)),
        checksum=hashlib.sha256(np.array([c.values for c in table.columns]).data).hexdigest(),
    )


def _settings(config: Mapping[str, Any], within: str = "") -> Iterator[tuple[str, str]]:
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from _settings(value, f"{within}{key}.")
        elif value not in (None, [], ()) and key != "notes":
            yield f"{within}{key}", _spelt(value)


def _spelt(value: Any) -> str:
    if not isinstance(value, list | tuple):
        return str(value)
    return ("; " if isinstance(value[0], list | tuple) else ", ").join(map(_spelt, value))


def _address(name: str, content: bytes) -> str:
    return f"data:{MEDIA[Path(name).suffix]};base64,{base64.b64encode(content).decode()}"


def _learner_rows(findings: Findings) -> list[dict[str, Any]]:
    if not findings.entries:
        return []
    entries = {entry.name: entry for entry in findings.entries}
    best_first = findings.advice.scores.sort_values(
        ["recommended", "expected_f1"], ascending=False, kind="stable"
    )
    rows = best_first.astype({"edges": float}).to_dict("records")
    for row in rows:
        entry = entries[row["learner"]]
        row |= {"seconds": findings.runs[entry.name].seconds, "entry": entry}
        row |= {"about": describe(entry), "rerun": rerun_flag(entry)}
    return rows


def _blanket_rows(posterior: Posterior) -> list[dict[str, Any]]:
    rows = []
    for target, name in enumerate(posterior.case.table.present.names):
        roles: dict[str, list[str]] = {}
        for column, probability, role in blanket_table(posterior, target).to_numpy():
            roles.setdefault(role, []).extend([column] * (probability > 1 / 2))
        rows.append({"name": name, "roles": roles})
    return rows
