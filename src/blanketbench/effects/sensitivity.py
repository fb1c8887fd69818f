"""How strong a hidden confounder would have to be, to explain an effect away."""

import numpy as np

RARE = 0.15  # of the rows; with fewer events, its authors take a hazard ratio for a risk ratio


def e_value(ratio: float, events: float | None = None) -> float:
    """Its least risk ratio with both exposure and outcome (VanderWeele and Ding, 2017).

    For a hazard ratio, `events` is the share of rows that had the event.
    """
    if not 0 < ratio < np.inf:
        return np.nan
    ratio = max(ratio, 1 / ratio)
    if events is not None and events >= RARE:
        ratio = (1 - 0.5 ** np.sqrt(ratio)) / (1 - 0.5 ** np.sqrt(1 / ratio))
    return float(ratio + np.sqrt(ratio * (ratio - 1)))


def robustness_value(odds: float) -> float:
    """Its least share of the variance left in both (Cinelli and Hazlett, 2020).

    `odds` are R² / (1 − R²), of the exposure's partial R² with the outcome.
    """
    return float(2 * np.sqrt(odds) / (np.sqrt(odds + 4) + np.sqrt(odds)))
