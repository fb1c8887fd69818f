"""How strong a hidden confounder would have to be, to explain an effect away."""

import numpy as np

from blanketbench.effects.intervals import Estimate


def e_value(ratio: float, is_hazard: bool = False) -> float:
    """Its least risk ratio with both exposure and outcome (VanderWeele and Ding, 2017)."""
    if not 0 < ratio < np.inf:
        return np.nan
    ratio = max(ratio, 1 / ratio)
    if is_hazard:  # their approximation, for an event that is not rare
        ratio = (1 - 0.5 ** np.sqrt(ratio)) / (1 - 0.5 ** np.sqrt(1 / ratio))
    return float(ratio + np.sqrt(ratio * (ratio - 1)))


def robustness_value(estimate: Estimate, freedom: float) -> float:
    """Its least share of the variance left in both (Cinelli and Hazlett, 2020)."""
    if not estimate.error > 0:
        return np.nan
    square = (estimate.effect / estimate.error) ** 2 / max(freedom, 1)
    return float((np.sqrt(square**2 + 4 * square) - square) / 2)
