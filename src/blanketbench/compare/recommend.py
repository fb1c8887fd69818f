"""Name one learner, and those that cannot be told from it."""

from typing import NamedTuple

import numpy as np

from blanketbench.measures.bootstrap import standard_score

BEATS_EMPTY = 2.5  # standard errors: about 5% one-sided, shared among eight learners
LEVEL_SHARE = 0.25  # of the plausible graphs, in which a rival does at least as well


class Recommendation(NamedTuple):
    learner: str
    level: list[str]  # cannot be told from it
    beats_empty: bool


def recommend(
    agreement: dict[str, np.ndarray],
    gain_over_empty: dict[str, np.ndarray],
    empty: str | None,
    has_sure_link: bool = False,
) -> Recommendation:
    """`agreement` is each learner's blanket F1 on each plausible graph, `gain_over_empty` its
    held-out log likelihood on each row less the empty graph's, and `empty` that control's name.

    Of the learners that are level in agreement, the one that predicts best is chosen.
    """
    # Held-out rows can miss a sure link: they are a sample, and a fold may be unlike the others.
    beats_empty = has_sure_link or max(map(standard_score, gain_over_empty.values())) > BEATS_EMPTY
    if empty and not beats_empty:
        level = [name for name, gain in gain_over_empty.items() if standard_score(gain) > -2]
        return Recommendation(empty, [name for name in level if name != empty], False)
    best = max(agreement, key=lambda name: agreement[name].mean())
    level = [
        name for name, f1 in agreement.items() if np.mean(f1 >= agreement[best]) >= LEVEL_SHARE
    ]
    best = max(
        level, key=lambda name: (round(gain_over_empty[name].mean(), 9), agreement[name].mean())
    )
    return Recommendation(best, [name for name in level if name != best], beats_empty)
