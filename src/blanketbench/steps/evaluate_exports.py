import json
import shutil
from pathlib import Path

import numpy as np

from blanketbench.report import bif_export, exports
from blanketbench.steps.runs_file import read_runs
from blanketbench.steps.tsv import write_tsv


def export(
    case: Path,
    description: Path,
    advice: Path,
    measured: Path,
    runs: list[Path],
    scores: Path,
    graphs: list[Path],
    consensus: Path,
    graphml: Path,
    dot: Path,
    bif: Path,
    bif_names: Path,
) -> None:
    """A learner that failed gets a list with no edges; its status is in the scores."""
    stored, advised = np.load(case), np.load(advice)
    names, labels = stored["names"].tolist(), json.loads(description.read_bytes())["labels"]
    graph, confidence = advised["graph"], advised["confidence"]
    shutil.copyfile(measured, scores)
    for result, path in zip(map(read_runs, runs), graphs, strict=True):
        own = result.graphs[0] if result.status == "ok" else np.zeros_like(graph)
        write_tsv(exports.edge_list(own, names), path)
    write_tsv(exports.edge_list(graph, names, confidence=confidence), consensus)
    graphml.write_text(exports.to_graphml(graph, names, confidence), encoding="utf-8")
    dot.write_text(exports.to_dot(graph, names, confidence), encoding="utf-8")
    dag = bif_export.within_table_limit(advised["dag"], list(map(len, labels)), confidence)
    bif.write_text(bif_export.to_bif(dag, stored["codes"], names, labels))
    write_tsv(bif_export.name_key(names, labels), bif_names)
