"""Each graph against what is known, and each measure against that."""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from blanketbench.compare.advice import Advice
from blanketbench.compare.plan import Comparison
from blanketbench.compare.runs import Runs
from blanketbench.core.case import Case
from blanketbench.core.errors import InputError
from blanketbench.core.graph import arrows, skeleton
from blanketbench.measures.accuracy import counted_truth, truth_scores
from blanketbench.measures.catalogue import MEASURES
from blanketbench.measures.curves import AREAS, areas
from blanketbench.measures.regret import LOWER_IS_BETTER
from blanketbench.models.constants import SURE
from blanketbench.posterior.posterior import pair_scores
from blanketbench.report.style import pictures
from blanketbench.studies.real import LACKING
from blanketbench.studies.real.cases import known_order
from blanketbench.studies.real.figures import arrow_figure, measure_figure
from blanketbench.studies.shared.batches import joined
from blanketbench.studies.shared.sweep import sweep_files

MOSTLY_JOINED = 0.5  # of the pairs; scores that join so many are a ranking, and no graph
QUALITIES = ("direction", "skeleton_f1")
RULES = [*(measure.name for measure in MEASURES), "self_compatibility"]
COUNTS = ["arrows", "forwards", "sure_arrows", "sure_forwards", "sure_links", "true_sure_links"]


def tabulate(
    advice: list[Path],
    peers: list[Path],
    asked: list[str],
    controls: list[str],
    swept: list[Path],
    sweep: dict[str, Any],
) -> dict[str, Any]:
    found, once = {one[0].keys["table"]: one for one in joined(advice)}, joined(peers)
    if not found:
        raise InputError("none of real.tables could be downloaded: see logs/real/tables/")
    graphs = pd.concat(
        _case_table({name: runs for own, name, runs in once if own == table}, *found[table])
        if table in found
        else pd.DataFrame([{"table": table, "learner": "consensus", "status": LACKING}])
        for table in asked
    )
    graphs = graphs[~graphs["learner"].isin(controls)]
    columns = ["table", "learner", "status", "skeleton_f1", *COUNTS, "direction", "brier", "trust"]
    accuracy = graphs.reindex(columns=[*columns, *AREAS, "recommended"])
    accuracy = accuracy.astype(dict.fromkeys(COUNTS, "Int64")).round(4)
    contenders = graphs.query("status == 'ok' and learner not in ['consensus', 'model']")
    measures = measure_table(contenders).round(4)
    return {
        "sweep": sweep_files(swept, sweep),
        "accuracy": accuracy,
        "areas": area_table(accuracy).round(4),
        "measures": measures,
        "arrows_figure": pictures(arrow_figure(accuracy)),
        "measures_figure": pictures(measure_figure(measures)),
    }


def _case_table(
    peers: dict[str, Runs], comparison: Comparison, learned: dict[str, Runs], advice: Advice
) -> pd.DataFrame:
    case, table = comparison.case, comparison.keys["table"]
    order = known_order(table, case)
    found, trust, rows = advice.posterior.consensus, advice.posterior.doubt.trust, {}
    for name, direction in ("consensus", found.direction), ("model", found.model_direction):
        rows[name] = {"status": "ok"} | _confidence_scores(direction, order, case)
    rows["consensus"] |= graph_scores(found.graph, order, case) | {"trust": trust}
    rows["model"] |= _areas(found.model_confidence, found.model_direction, case)
    assert advice.relevance is not None
    rows["consensus"] |= _areas(pair_scores(found, advice.relevance), found.direction, case)
    for name, runs in (peers | learned).items():
        rows[name] = {"status": runs.status}
        if runs.ok:
            ranked = runs.graph * 1.0 if runs.scores is None else runs.scores
            rows[name] |= _areas(ranked, ranked, case)
            if runs.scores is None or skeleton(runs.graph).mean() < MOSTLY_JOINED:
                rows[name] |= graph_scores(runs.graph, order, case)
    measured = advice.scores.set_index("learner").reindex(columns=[*RULES, "recommended"])
    by_learner = pd.DataFrame.from_dict(rows, orient="index").join(measured)
    return by_learner.reset_index(names="learner").assign(table=table)


def _areas(of_pairs: np.ndarray, of_arrows: np.ndarray, case: Case) -> dict[str, float]:
    """A graph without scores ranks its links first, and the other pairs level."""
    if not case.truth:
        return {}
    directed = areas(of_arrows, *counted_truth(case))["arrow_auprc"]
    return areas(of_pairs, *counted_truth(case)) | {"arrow_auprc": directed}


def area_table(accuracy: pd.DataFrame) -> pd.DataFrame:
    """A column for each family of tables, and the mean of the tables if the learner ran on all."""
    known = accuracy.dropna(subset="auprc")
    families = known["table"].str.replace(r"_?\d+$", "", regex=True)
    means = known.pivot_table("auprc", "learner", families, sort=False).rename_axis(columns=None)
    by_table = known.pivot_table("auprc", "learner", "table", sort=False)
    return means.assign(mean=by_table.mean(axis=1, skipna=False)).reset_index(names="learner")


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
        values = np.clip([mean, mean - margin, mean + margin], -1, 1)
        rows += [(quality, rule, len(ranks), *values)] if varied else []
    ends = ["correlation", "correlation_low", "correlation_high"]
    return pd.DataFrame(rows, columns=["quality", "measure", "tables", *ends])
