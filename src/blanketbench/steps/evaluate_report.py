import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.data.case import Case
from blanketbench.data.knowledge import Knowledge
from blanketbench.measures.accuracy import accuracy
from blanketbench.report.bif_export import within_table_limit
from blanketbench.report.page.detection import detection_image
from blanketbench.report.page.drawing import draw_graph
from blanketbench.report.page.render import blanket_rows, edge_rows, render
from blanketbench.report.page.verdict import verdict as to_words
from blanketbench.steps.runs_file import read_runs
from blanketbench.steps.tsv import read_tsv


def write(
    case: Path,
    description: Path,
    scores: Path,
    records: Path,
    advice: Path,
    runs: list[Path],
    rankers: Path,
    network: Path,
    provenance: Path,
    template: Path,
    report: Path,
    verdict: Path,
    controls: list[str],
    **context: Any,
) -> None:
    table, advised = Case(**np.load(case)), np.load(advice)
    names, described = table.names.tolist(), json.loads(description.read_bytes())
    graph, confidence = advised["graph"], advised["confidence"]
    results = {path.stem: read_runs(path) for path in runs}
    graphs = {name: one.graphs[0] for name, one in results.items() if one.status == "ok"}
    compared = read_tsv(scores, text=["learner"]).sort_values(
        ["recommended", "expected_f1"], ascending=False, kind="stable"
    )
    compared["seconds"] = [results[name].seconds for name in compared["learner"]]
    ranked, probed = read_tsv(rankers, text=["ranker"]), read_tsv(records, text=["learner"])
    required = Knowledge(**context["study"]["knowledge"]).matrices(names)[1]
    found = np.where(required | required.T, np.nan, confidence)[np.triu(graph | graph.T)]
    lines = to_words(compared, controls, advised["beats_empty"], found, ranked)
    voters = {name: own for name, own in graphs.items() if name not in controls}
    states = list(map(len, described["labels"]))
    page = render(
        template,
        **described,
        **context,
        verdict=lines,
        shape=table.codes.shape,
        continuous=table.values is not None,
        consensus=draw_graph(graph, names, confidence),
        consensus_accuracy=None if table.truth is None else accuracy(graph, table.truth),
        edges=edge_rows(graph, confidence, voters, graphs[compared["learner"].iloc[0]], names),
        learners=compared.to_dict("records"),
        detection=detection_image(probed[probed["learner"].isin(list(voters))]),
        blankets=blanket_rows(graph, names),
        rankers=ranked.to_dict("records"),
        interactions=_interactions(read_tsv(network, text=["source", "target"]), names),
        unfitted=(advised["dag"] ^ within_table_limit(advised["dag"], states, confidence)).sum(),
        provenance=json.loads(provenance.read_bytes()),
    )
    report.write_text(page, encoding="utf-8")
    verdict.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _interactions(edges: pd.DataFrame, names: list[str]) -> dict[str, Any]:
    ends = [[names.index(name) for name in edges[end]] for end in ("source", "target")]
    impacts = np.zeros((len(names), len(names)))
    impacts[ends[0], ends[1]] = edges["impact"]
    return draw_graph(impacts > 0, names, np.maximum(impacts, impacts.T))
