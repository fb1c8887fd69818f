"""What a comparison concludes. Reading it needs none of the compiled code that makes it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.measures.measure import HeldOut
from blanketbench.posterior.posterior import Posterior


class Learned(NamedTuple):
    """Of the table alone."""

    posterior: Posterior
    relevance: np.ndarray  # [a, b]


class Standing(NamedTuple):
    agreement: Mapping[str, np.ndarray]  # each learner's blanket F1 on each plausible graph
    gains: Mapping[str, HeldOut]  # over the empty graph
    voters: list[str]  # the learners that looked at the data
    best: str
    level: list[str]  # cannot be told from it
    beats_empty: bool
    behind: Mapping[str, str]  # built-in learners that are clearly so, each with the reason


class Advice(NamedTuple):
    scores: pd.DataFrame  # one row for each learner
    records: pd.DataFrame  # one row for each learner and probe
    posterior: Posterior
    beats_empty: bool
    relevance: np.ndarray | None = None  # [a, b]; format 3 has none
