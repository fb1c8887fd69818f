from pathlib import Path

import numpy as np
import pandas as pd

from blanketbench.core.graph import blankets
from blanketbench.core.tsv import read_tsv, write_tsv
from blanketbench.measures.accuracy import f1
from blanketbench.measures.bootstrap import mean_samples, named_interval
from blanketbench.measures.regret import reliabilities, rule_outcomes


def tabulate(
    cases: list[Path],
    scores: list[Path],
    advice: list[Path],
    draws: list[Path],
    regret: Path,
    summary: Path,
    learners: Path,
    calibration: Path,
    arrow_calibration: Path,
    controls: list[str],
    resamples: int,
    seed: int,
) -> None:
    tables = [read_tsv(path) for path in scores]
    by_learner = _learner_table(pd.concat(tables))
    best_fixed = by_learner.loc[by_learner["blanket_f1"].idxmax(), "learner"]
    true_f1 = {
        case: table.set_index("learner")["blanket_f1"].fillna(0)
        for case, table in zip(cases, tables, strict=True)
    }
    outcomes, truths = [], [np.load(case)["truth"] for case in cases]
    for case, truth, table, stored in zip(cases, truths, tables, map(np.load, advice), strict=True):
        consensus_f1 = round(float(f1(blankets(stored["graph"]), blankets(truth))), 6)
        keys = dict(zip(["network", "rows", "repeat"], case.parts[-4:-1], strict=True))
        rules = rule_outcomes(table, controls, consensus_f1, best_fixed, _elsewhere(case, true_f1))
        outcomes.append(rules.assign(**keys)[[*keys, *rules]])
    every = pd.concat(outcomes, ignore_index=True)
    write_tsv(every, regret, decimals=4)
    write_tsv(_summary_table(every, resamples, seed), summary, decimals=4)
    write_tsv(by_learner, learners, decimals=4)
    directions = [np.load(path)["direction"] for path in draws]
    for table, path in zip(
        reliabilities(directions, truths), (calibration, arrow_calibration), strict=True
    ):
        write_tsv(table, path, 4)


def _elsewhere(case: Path, true_f1: dict[Path, pd.Series]) -> pd.Series | None:
    """The mean over the case's other repeats."""
    others = [
        f1_elsewhere
        for path, f1_elsewhere in true_f1.items()
        if path.parents[1] == case.parents[1] and path != case
    ]
    return pd.concat(others, axis=1).mean(axis=1) if others else None


def _learner_table(scores: pd.DataFrame) -> pd.DataFrame:
    filled = scores.assign(ok=scores["status"] == "ok", blanket_f1=scores["blanket_f1"].fillna(0))
    means = [
        "ok",
        "recommended",
        "blanket_f1",
        "blanket_f1_chance",
        "skeleton_f1",
        "arrow_f1",
        "shd",
    ]
    return filled.groupby("learner", as_index=False, sort=False)[means].mean()


def _summary_table(outcomes: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    fixed = outcomes.loc[outcomes["rule"] == "best-fixed", "regret"].to_numpy()
    rows = []
    for rule, part in outcomes.groupby("rule", sort=False):
        regrets = part["regret"].to_numpy()
        row = {"rule": rule} | named_interval("regret", mean_samples(regrets, resamples, seed))
        row |= named_interval("less_best_fixed", mean_samples(regrets - fixed, resamples, seed))
        rows.append(row | {"rank_correlation": part["rank_correlation"].mean()})
    return pd.DataFrame(rows).sort_values("regret", kind="stable")
