"""What each rule for choosing a learner loses against the best choice in hindsight."""

import numpy as np
import pandas as pd

from blanketbench.measures.catalogue import MEASURES

DOUBTED = 0.05
LOWER_IS_BETTER = [measure.name for measure in MEASURES if measure.lower_is_better]
# Expected F1 is the `recommended` rule. The others keep the places that regret.tsv gives them.
FIRST_RULES = [
    *("mbr_auc", "weakest_dependence", "false_alarm_rate", "probe_f1"),
    *("log_likelihood", "blanket_prediction", "causal_tuning", "stability"),
]
SINGLE_MEASURES = FIRST_RULES + [
    measure.name for measure in MEASURES if measure.name not in (*FIRST_RULES, "expected_f1")
]


def rule_outcomes(
    scores: pd.DataFrame,
    controls: list[str],
    consensus_f1: float,
    best_fixed: str,
    elsewhere: pd.Series | None = None,
) -> pd.DataFrame:
    """For one case. Controls count in hindsight, but only `recommended` may choose one.

    A rule that ties gets the mean of the tied learners, and a learner that failed has an F1 of 0.
    `elsewhere` is each learner's true F1 on other samples of the same network and size. It is about
    what a perfect probe would tell, so its regret is a yardstick for them all.
    """
    scores = scores.set_index("learner")
    truth = scores["blanket_f1"].fillna(0)
    contenders = scores.drop(controls).query("status == 'ok'")
    true_ranks = contenders["blanket_f1"].rank()

    def correlation(merit: pd.Series) -> float:
        varies = merit.nunique() > 1 and true_ranks.nunique() > 1
        return merit.rank().corr(true_ranks) if varies else np.nan

    def choose(merit: pd.Series) -> tuple[float, float]:
        return truth[merit.index[merit == merit.max()]].mean(), correlation(merit)

    outcomes = {}
    for rule in (rule for rule in SINGLE_MEASURES if rule in scores):
        merit = contenders[rule].astype(float) * (-1 if rule in LOWER_IS_BETTER else 1)
        outcomes[rule] = choose(merit)
    outcomes["recommended"] = (
        truth[scores["recommended"]].item(),
        correlation(contenders["expected_f1"]),
    )
    outcomes["consensus"] = consensus_f1, np.nan
    outcomes["random"] = truth.drop(controls).mean(), np.nan
    outcomes["best-fixed"] = truth[best_fixed], np.nan
    if elsewhere is not None:
        outcomes["other-samples"] = choose(elsewhere[contenders.index])
    rows = [(rule, truth.max() - f1, f1, ranks) for rule, (f1, ranks) in outcomes.items()]
    return pd.DataFrame(rows, columns=["rule", "regret", "blanket_f1", "rank_correlation"])


def reliability(confidence: np.ndarray, is_true: np.ndarray) -> pd.DataFrame:
    """Ten bins of confidence. The shares of the error sum to the expected calibration error.

    The plain non-edges are left out, since they are so many that they would hide any error.
    """
    confidence, is_true = confidence[confidence >= DOUBTED], is_true[confidence >= DOUBTED]
    pairs = pd.DataFrame({"confidence": confidence, "true": is_true})
    bins = pairs.groupby(np.minimum(confidence * 10, 9).astype(int)).agg(
        pairs=("true", "size"), confidence=("confidence", "mean"), share_true=("true", "mean")
    )
    gap = (bins["confidence"] - bins["share_true"]).abs()
    return bins.assign(share_of_error=gap * bins["pairs"] / len(pairs)).reset_index(names="bin")


def reliabilities(
    directions: list[np.ndarray], truths: list[np.ndarray]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Of links and of arrows, over several cases."""
    links = [np.triu(direction + direction.T) for direction in directions]
    joined = [truth | truth.T for truth in truths]
    return reliability(_flat(links), _flat(joined)), reliability(_flat(directions), _flat(truths))


def _flat(matrices: list[np.ndarray]) -> np.ndarray:
    return np.concatenate(matrices, axis=None)
