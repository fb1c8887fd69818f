from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.core.graph import blankets
from blanketbench.measures.accuracy import f1
from blanketbench.measures.bootstrap import mean_samples, named_interval
from blanketbench.measures.regret import reliabilities, rule_outcomes
from blanketbench.pipeline.plain import read_plain
from blanketbench.report.style import pictures
from blanketbench.studies.shared.batches import in_grid_order
from blanketbench.studies.shared.sweep import sweep_files
from blanketbench.studies.validation.figures import regret_figure, reliability_figure

ACCURACY = ["blanket_f1", "blanket_f1_chance", "skeleton_f1", "arrow_f1", "shd"]


def tabulate(
    advice: list[Path],
    controls: list[str],
    resamples: int,
    seed: int,
    swept: list[Path],
    sweep: dict[str, Any],
) -> dict[str, Any]:
    found = [
        (keys, case.truth.matrix, one.scores, one.posterior.consensus)
        for path in advice
        for (case, _, _, keys), _, one in read_plain(path)
    ]
    scores = pd.concat(table.assign(**keys) for keys, _, table, _ in found)
    by_learner, outcomes = _learner_table(scores), []
    best_fixed = by_learner.loc[by_learner["blanket_f1"].idxmax(), "learner"]
    for keys, truth, table, consensus in found:
        consensus_f1 = round(float(f1(blankets(consensus.graph), blankets(truth))), 6)
        rules = rule_outcomes(table, controls, consensus_f1, best_fixed, _elsewhere(keys, scores))
        outcomes.append(rules.assign(**keys)[[*keys, *rules]])
    regret = in_grid_order(pd.concat(outcomes), ["network", "rows"], "repeat")
    links, arrows = reliabilities([one[3].direction for one in found], [one[1] for one in found])
    tables = {
        "regret": regret,
        "summary": _summary_table(regret, resamples, seed),
        "learners": by_learner,
        "calibration": links,
        "arrow_calibration": arrows,
    }
    tables = {name: table.round(4) for name, table in tables.items()}
    return tables | {
        "sweep": sweep_files(swept, sweep),
        "regret_figure": pictures(regret_figure(tables["summary"], tables["regret"])),
        "reliability": pictures(reliability_figure({"Edges": links, "Arrows": arrows})),
    }


def _elsewhere(keys: dict[str, Any], scores: pd.DataFrame) -> pd.Series | None:
    """Each learner's true F1, over the case's other repeats."""
    is_alike = (scores["network"] == keys["network"]) & (scores["rows"] == keys["rows"])
    others = scores[is_alike & (scores["repeat"] != keys["repeat"])]
    by_repeat = others.pivot(index="learner", columns="repeat", values="blanket_f1")
    return by_repeat.fillna(0).mean(axis=1) if len(others) else None


def _learner_table(scores: pd.DataFrame) -> pd.DataFrame:
    filled = scores.assign(ok=scores["status"] == "ok", blanket_f1=scores["blanket_f1"].fillna(0))
    return filled.groupby("learner", as_index=False, sort=False)[
        ["ok", "recommended", *ACCURACY]
    ].mean()


def _summary_table(outcomes: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    fixed = outcomes.loc[outcomes["rule"] == "best-fixed", "regret"].to_numpy()
    rows = []
    for rule, part in outcomes.groupby("rule", sort=False):
        regrets = part["regret"].to_numpy()
        row = {"rule": rule} | named_interval("regret", mean_samples(regrets, resamples, seed))
        row |= named_interval("less_best_fixed", mean_samples(regrets - fixed, resamples, seed))
        rows.append(row | {"rank_correlation": part["rank_correlation"].mean()})
    return pd.DataFrame(rows).sort_values("regret", kind="stable")
