"""GIES (Hauser and Bühlmann, 2012), from the package `gies`."""

import gies
import numpy as np
import pandas as pd

from blanketbench.core.knowledge import Knowledge


def greedy_interventional_search(
    frame: pd.DataFrame, seed: int, knowledge: Knowledge | None = None
) -> list[tuple[str, str]]:
    """Of the knowledge it uses only which rows had which columns set."""
    targets = {
        given.name: given.target for given in (knowledge or Knowledge()).given if given.target
    }
    names = [name for name in frame if name not in targets]
    kinds, of_row = np.unique(frame[list(targets)].to_numpy() > 0, axis=0, return_inverse=True)
    places = np.array([names.index(target) for target in targets.values()], int)
    samples = [frame.loc[of_row == kind, names].to_numpy(float) for kind in range(len(kinds))]
    graph = gies.fit_bic(samples, [places[is_set].tolist() for is_set in kinds])[0]
    return [(names[parent], names[child]) for parent, child in np.argwhere(graph)]
