"""How well a learner finds the parents of planted columns, whose strengths are spread evenly."""

import numpy as np
import pandas as pd

from blanketbench.measures.bootstrap import mean_samples
from blanketbench.measures.measure import Measure, Trial
from blanketbench.measures.roc import auc_samples


def rate_samples(events: pd.Series, resamples: int) -> np.ndarray:
    """Clopper and Pearson's limits. A bootstrap of no events in a few would claim certainty."""
    from scipy.special import betaincinv  # slow to import, and a report needs only the specs

    hits, misses, levels = events.sum(), (~events).sum(), np.linspace(0, 1, resamples + 1)
    lower = betaincinv(hits, misses + 1, levels) if hits else 0
    upper = betaincinv(hits + 1, misses, levels) if misses else 1
    return np.r_[events.mean(), np.where(levels < 0.5, lower, upper)]


def _weakest_dependence(trial: Trial) -> np.ndarray:
    """If a parent is found exactly when the strength is above s, a share s of probes is missed."""
    planted = trial.records[trial.records["positive"]]
    return rate_samples(planted["recall"] == 0, trial.resamples)


def _false_alarm_rate(trial: Trial) -> np.ndarray:
    noise = trial.records[~trial.records["positive"]]
    return rate_samples(noise["blanket_size"] > 0, trial.resamples)


def _probe_f1(trial: Trial) -> np.ndarray:
    planted = trial.records[trial.records["positive"]]
    found = planted["recall"] * trial.probe_parents
    f1 = 2 * found / (trial.probe_parents + planted["blanket_size"])
    return mean_samples(f1, trial.resamples, trial.seed)


MBR_AUC = Measure(
    "mbr_auc",
    "MBR AUC",
    "How well its blankets tell a planted column's parents from chance. It describes a learner "
    "well, but chooses one poorly.",
    lambda trial: auc_samples(trial.records, "score", trial.resamples, trial.seed),
    needs_probes=True,
)
WEAKEST_DEPENDENCE = Measure(
    "weakest_dependence",
    "Weakest found",
    "The weakest planted dependence at which it finds a parent. Lower is better.",
    _weakest_dependence,
    lower_is_better=True,
    needs_probes=True,
)
FALSE_ALARM_RATE = Measure(
    "false_alarm_rate",
    "False alarms",
    "How often a column of pure noise gets an edge. Lower is better.",
    _false_alarm_rate,
    lower_is_better=True,
    needs_probes=True,
)
PROBE_F1 = Measure(
    "probe_f1",
    "Probe F1",
    "How well it finds the whole blanket of a planted column.",
    _probe_f1,
    needs_probes=True,
)
