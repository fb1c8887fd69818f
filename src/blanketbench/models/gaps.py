"""Fill gaps with draws, each from its column's fit to its Markov blanket.

These are chained equations (van Buuren, 2007), which hold if gaps depend only on what is seen.
Several completions stand side by side in one model, and share the weight of one table.
"""

import numpy as np

from blanketbench.models.coding import Coding


def first_completions(codings: list[Coding], copies: int, rng: np.random.Generator) -> np.ndarray:
    """`codes[column, row]`, with each gap drawn from its own column."""
    codes = np.tile([coding.codes for coding in codings], copies)
    for own in codes:
        gaps = own < 0
        if gaps.any():
            own[gaps] = rng.choice(own[~gaps], gaps.sum())
    return codes
