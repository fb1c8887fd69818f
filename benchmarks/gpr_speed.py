"""Gaussian process fits at d = 100 against scikit-learn's: same bounds and data, one thread.

python benchmarks/gpr_speed.py
"""

import time
import warnings

import numpy as np
import pandas as pd
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from threadpoolctl import threadpool_limits

from blanketbench.core.centring import standardise
from blanketbench.core.seeds import derive_rng
from blanketbench.rankers import gaussian_process as gp
from blanketbench.rankers.converged_process import ConvergedProcess
from blanketbench.scenarios.systems import generate_system


def compare(family: str, index: int) -> dict[str, object]:
    system = generate_system(family, 100, 0.05, 250, derive_rng("speed", family))
    column = np.flatnonzero(system.graph.any(axis=0))[index]
    values = standardise(system.values)
    inputs, target = np.delete(values, column, axis=1), values[:, column]
    lengths = RBF(np.full(99, 99**0.5), np.exp(-gp.WEIGHT_BOUNDS[::-1] / 2))
    signal = ConstantKernel(1, np.exp(gp.SIGNAL_BOUNDS))
    peer = GaussianProcessRegressor(lengths * signal + WhiteKernel(0.1, np.exp(gp.NOISE_BOUNDS)))
    brief, converged, seconds = gp.GaussianProcess(), ConvergedProcess(), []
    for regressor in (brief, converged, peer):
        started = time.process_time()
        regressor.fit(inputs, target)
        seconds.append(time.process_time() - started)
    costs = [gp.negative_log_likelihood(m.parameters_, inputs, target) for m in (brief, converged)]
    return {
        "system": family,
        "scikit-learn s": seconds[2],
        "its log likelihood": peer.log_marginal_likelihood_value_,
        "converged: ratio": seconds[2] / seconds[1],
        "converged: log likelihood": -costs[1][0],
        "gpr: ratio": seconds[2] / seconds[0],
        "gpr: log likelihood": -costs[0][0],
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # irrelevant inputs are meant to reach their bound
    gp.GaussianProcess().fit(np.eye(3), np.arange(3.0))  # which loads the kernels
    with threadpool_limits(1):
        results = pd.DataFrame(compare(family, n) for family in ("linear", "gp") for n in range(4))
    print(results.to_markdown(index=False, floatfmt=".2f"))
