"""From columns with gaps to a family model of complete rows.

Each gap is drawn from its column's fit to its Markov blanket. These are chained equations (van
Buuren, 2007), which hold if gaps depend only on what is seen. Several completions stand side by
side in one model, and together weigh what the observed cells are worth.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from blanketbench.core.graph import blankets
from blanketbench.learners.orders.search import OrderSearch
from blanketbench.models.coding import Coding
from blanketbench.models.family import FamilyModel
from blanketbench.models.within import WithinModel

MOST_IMPUTATIONS, STACKED_ROWS = 4, 4000
SEARCHES = 2
LEFT_OF_START, MOST_SWEEPS = 0.03, 8  # sweeps go on until so little of the first guess remains


def complete_model(
    codings: list[Coding],
    rng: np.random.Generator,
    inflation: np.ndarray | None = None,
    most_imputations: int = MOST_IMPUTATIONS,
    groups: np.ndarray | None = None,
) -> FamilyModel:
    """`inflation[a, b]` is how much dependent rows overstate the evidence for a link."""
    make = FamilyModel if groups is None else partial(WithinModel, groups=groups)
    codes = np.array([coding.codes for coding in codings])
    seen = codes >= 0
    inflation = np.ones((len(codes), len(codes))) if inflation is None else inflation
    if seen.all():
        return make(codings, codes, inflation)
    imputations = int(np.clip(STACKED_ROWS // codes.shape[1], 1, most_imputations))
    together = np.maximum(seen.astype(np.float32) @ seen.T.astype(np.float32), 1) / codes.shape[1]
    inflation = inflation * (1 / together + (1 / together - 1) / imputations)
    codes, seen = np.tile(codes, imputations), np.tile(seen, imputations)
    for imputed, known in zip(codes, seen, strict=True):
        imputed[~known] = rng.choice(imputed[known], np.sum(~known))
    model = make(codings, codes, inflation)

    missing = 1 - seen.mean(axis=1)
    sweeps = np.ceil(np.log(LEFT_OF_START) / np.log(np.maximum(missing, 1e-9))).clip(1, MOST_SWEEPS)
    for _ in range(SEARCHES):
        inputs = _predictors(model, rng)
        for sweep in range(int(sweeps.max())):
            for column in np.flatnonzero((missing > 0) & (sweeps >= sweeps.max() - sweep)).tolist():
                gaps = np.flatnonzero(~seen[column])
                fit = model.fit(column, inputs[column], seen[column])
                model.set_codes(column, gaps, fit.draw(gaps, rng))
    return model


def _predictors(model: FamilyModel, rng: np.random.Generator) -> list[Sequence[int]]:
    columns = len(model.codings)
    anything = ~np.eye(columns, dtype=bool)
    search = OrderSearch(model, anything, np.zeros_like(anything), rng)
    members = enumerate(blankets(search.run(restarts=2)[0]))
    return [model.fitting(column, np.flatnonzero(is_in).tolist()) for column, is_in in members]
