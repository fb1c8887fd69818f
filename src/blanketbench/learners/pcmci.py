"""tigramite's PCMCI+ (Runge, 2020), a peer for time series. Its licence is the GPL."""

import numpy as np
import pandas as pd
from tigramite.data_processing import DataFrame
from tigramite.independence_tests.parcorr import ParCorr
from tigramite.pcmci import PCMCI

from blanketbench.core.case import Case
from blanketbench.core.series import lag_name
from blanketbench.learners.interface import Edges


def pcmci_plus(frame: pd.DataFrame, seed: int, case: Case, alpha: float = 0.01) -> Edges:
    """It gets the rows in order of time, whatever steps they lack, and no calendar."""
    assert case.dependence.steps is not None
    names, lags = case.table.present.names, case.table.lags
    in_order = frame[names].to_numpy(float)[np.argsort(case.dependence.steps)]
    links = PCMCI(DataFrame(in_order), ParCorr()).run_pcmciplus(tau_max=lags, pc_alpha=alpha)[
        "graph"
    ]
    found = np.argwhere((links != "") & (links != "<--"))
    return [(lag_name(names[source], lag), names[target]) for source, target, lag in found]
