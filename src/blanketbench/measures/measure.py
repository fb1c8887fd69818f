"""How a measure that needs no true graph is described, and what it may look at."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd


class HeldOut(NamedTuple):
    """For each row, the mean over the columns of a log probability, when the row was left out."""

    given_parents: np.ndarray
    given_blanket: np.ndarray


class Trial(NamedTuple):
    """What one learner did in a comparison."""

    agreement: np.ndarray  # its blanket F1 against each plausible graph
    gain: HeldOut  # over the empty graph
    fold_graphs: np.ndarray
    records: pd.DataFrame  # one for each probe
    probe_parents: int
    twin_f1: np.ndarray  # for each twin, if the study has any
    resamples: int
    seed: int  # the same for every learner, which pairs their resamples


class Measure(NamedTuple):
    name: str  # its column in scores.tsv
    heading: str
    words: str
    samples: Callable[[Trial], np.ndarray | None]  # the estimate, then its resamples
    lower_is_better: bool = False
    digits: int = 2
    needs_probes: bool = False
