"""What a comparison concludes. Reading it needs none of the compiled code that makes it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.posterior.posterior import Posterior


class Advice(NamedTuple):
    scores: pd.DataFrame  # one row for each learner
    records: pd.DataFrame  # one row for each learner and probe
    posterior: Posterior
    beats_empty: bool
    relevance: np.ndarray | None = None  # [a, b]; format 3 has none
