"""What the real tables say, for the results page."""

from pathlib import Path

import pandas as pd

from blanketbench.core.tsv import read_tsv
from blanketbench.core.words import counted, listed
from blanketbench.studies.real import LACKING
from blanketbench.studies.shared.claim import Finding, signed

ASKED = {"direction": "whose arrows point forwards", "skeleton_f1": "whose edges are true"}


def findings(folder: Path) -> dict[str, Finding]:
    accuracy, measures = read_tsv(folder / "accuracy.tsv"), read_tsv(folder / "measures.tsv")
    answers = {"Do the most probable arrows point forwards?": _sure_arrows(accuracy)}
    if lacking := accuracy.loc[accuracy["status"] == LACKING, "table"].tolist():
        answers["Which tables are missing?"] = f"{listed(lacking)} could not be downloaded."
    if accuracy["auprc"].notna().any():
        answers["Who ranks the pairs best?"] = _areas(read_tsv(folder / "areas.tsv"))
        answers["Is the recommended learner a good one?"] = _recommended(accuracy)
    for quality, part in measures.groupby("quality"):
        answers[f"Which measure finds the graph {ASKED[quality]}?"] = _best_measures(part)
    return {question: Finding(None, answer) for question, answer in answers.items()}


def _areas(areas: pd.DataFrame) -> str:
    means = areas.set_index("learner")["mean"].dropna().sort_values(ascending=False, kind="stable")
    figures = [f"{name} {mean:.2f}" for name, mean in means.items()]
    return f"Mean average precision, on the tables whose graph is known: {listed(figures)}."


def _recommended(accuracy: pd.DataFrame) -> str:
    compared = accuracy.dropna(subset=["skeleton_f1", "recommended"])
    chosen = compared.loc[compared["recommended"].astype(bool), "skeleton_f1"]
    by_table = compared.groupby("table")["skeleton_f1"]
    return (
        f"On {counted(by_table.ngroups, 'table')} its skeleton F1 is "
        f"{chosen.sum() / by_table.ngroups:.2f}, against the average learner's "
        f"{by_table.mean().mean():.2f} and the best one's {by_table.max().mean():.2f}."
    )


def _sure_arrows(accuracy: pd.DataFrame) -> str:
    sums = accuracy.groupby("learner").sum(numeric_only=True).astype(int)
    model, ours = sums.loc["model"], sums.loc["consensus"]
    return (
        f"{model['sure_arrows']} arrows have a posterior probability over 90%, and "
        f"{model['sure_forwards']} point forwards. After the adjustment for misspecification, "
        f"{ours['sure_arrows']} have, and {ours['sure_forwards']} do. Of all the consensus's "
        f"arrows, {ours['forwards']} of {ours['arrows']} do."
    )


def _best_measures(measures: pd.DataFrame) -> str:
    ranked = measures.sort_values("correlation", ascending=False, kind="stable")
    ends = ranked.set_index("measure")[["correlation", "correlation_low", "correlation_high"]]
    sizes = {name: f"{name} {signed(*figures)}" for name, *figures in ends.itertuples()}
    clear = [sizes[name] for name in ranked.loc[ranked["correlation_low"] > 0, "measure"]]
    answer = (
        f"Clear of 0: {listed(clear)}."
        if clear
        else f"None clearly. Best: {next(iter(sizes.values()))}."
    )
    holness = f" Holness's own: {sizes['mbr_auc']}." if "mbr_auc" in sizes else ""
    tables = counted(ranked["tables"].max(), "table")
    return (
        f"{answer}{holness} These are rank correlations across learners, on only {tables}, "
        f"with no allowance for trying {len(ranked)} measures."
    )
