"""Each graph against what is known, and each measure against that."""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from blanketbench.analysis.storage.advice import read_advice
from blanketbench.analysis.storage.cases import read_case
from blanketbench.analysis.storage.runs import read_runs
from blanketbench.core.case import Case
from blanketbench.core.graph import arrows, skeleton
from blanketbench.core.tsv import read_tsv, write_tsv
from blanketbench.measures.accuracy import truth_scores
from blanketbench.measures.catalogue import MEASURES
from blanketbench.measures.regret import LOWER_IS_BETTER

SURE = 0.9
QUALITIES = ("direction", "skeleton_f1")
RULES = [*(measure.name for measure in MEASURES), "self_compatibility"]
COUNTS = ["arrows", "forwards", "sure_arrows", "sure_forwards", "sure_links", "true_sure_links"]


def tabulate(
    orders: list[Path],
    advice: list[Path],
    subsets: list[Path],
    accuracy: Path,
    measures: Path,
    learners: list[str],
) -> None:
    graphs = pd.concat([_case_table(order, learners, subsets) for order in orders])
    columns = ["table", "learner", "status", "skeleton_f1", *COUNTS, "direction", "brier", "trust"]
    write_tsv(graphs.reindex(columns=columns).astype(dict.fromkeys(COUNTS, "Int64")), accuracy, 4)
    contenders = graphs[graphs["learner"].isin(learners) & (graphs["status"] == "ok")]
    write_tsv(measure_table(contenders), measures, 4)


def _case_table(order_file: Path, learners: list[str], subsets: list[Path]) -> pd.DataFrame:
    folder, order = order_file.parent, np.load(order_file)
    case = read_case(folder / "case.npz")
    advice = read_advice(folder, case)
    found, trust, rows = advice.posterior.consensus, advice.posterior.doubt.trust, {}
    for name, direction in ("consensus", found.direction), ("model", found.model_direction):
        rows[name] = {"status": "ok"} | _confidence_scores(direction, order, case)
    rows["consensus"] |= graph_scores(found.graph, order, case) | {"trust": trust}
    for name in learners:
        runs = read_runs(folder / "runs" / f"{name}.npz")
        rows[name] = {"status": runs.status} | (
            graph_scores(runs.graph, order, case) if runs.ok else {}
        )
    on_subsets = pd.concat(read_tsv(path) for path in subsets if path.parents[1] == folder)
    measured = advice.scores.set_index("learner").reindex(columns=RULES)
    measured["self_compatibility"] = on_subsets.groupby("learner")["self_compatibility"].mean()
    table = pd.DataFrame.from_dict(rows, orient="index").join(measured)
    return table.reset_index(names="learner").assign(table=folder.name)


def graph_scores(graph: np.ndarray, order: np.ndarray, case: Case) -> dict[str, Any]:
    """`direction` is the share of the judged links that point forwards; an open one counts half."""
    forwards, backwards = np.sum(arrows(graph) & order), np.sum(arrows(graph) & order.T)
    links = np.sum(skeleton(graph) & order)
    return {
        "skeleton_f1": truth_scores(graph, case).get("skeleton_f1", np.nan),
        "arrows": forwards + backwards,
        "forwards": forwards,
        "direction": 0.5 + (forwards - backwards) / (2 * links) if links else np.nan,
    }


def _confidence_scores(direction: np.ndarray, order: np.ndarray, case: Case) -> dict[str, Any]:
    confidence = direction + direction.T
    is_sure, judged = np.triu(confidence > SURE), (confidence > SURE) & order
    errors = (direction.T[judged] / confidence[judged]) ** 2
    return {
        "sure_arrows": np.sum((direction > SURE) & skeleton(order)),
        "sure_forwards": np.sum((direction > SURE) & order),
        "sure_links": is_sure.sum() if case.truth else judged.sum(),
        "true_sure_links": np.sum(is_sure & skeleton(order)) if case.truth else np.nan,
        "brier": errors.mean() if judged.any() else np.nan,
    }


def measure_table(graphs: pd.DataFrame) -> pd.DataFrame:
    """The mean over tables of a rank correlation across learners, with Student's interval."""
    rows = []
    for quality, rule in product(QUALITIES, RULES):
        known = graphs.dropna(subset=[quality, rule]).groupby("table")[[quality, rule]]
        varied = [part for _, part in known if part.nunique().min() > 1]
        ranks = pd.Series([part.corr("spearman").iloc[0, 1] for part in varied], dtype=float)
        mean = ranks.mean() * (-1 if rule in LOWER_IS_BETTER else 1)
        margin = stdtrit(len(ranks) - 1, 0.975) * ranks.sem() if len(ranks) > 2 else 2
        if varied:
            rows.append(
                (quality, rule, len(ranks), *np.clip([mean, mean - margin, mean + margin], -1, 1))
            )
    ends = ["correlation", "correlation_low", "correlation_high"]
    return pd.DataFrame(rows, columns=["quality", "measure", "tables", *ends])
