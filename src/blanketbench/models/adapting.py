"""What a first graph tells about a table as a whole: how curved it is, and how ill it fits."""

import numpy as np

from blanketbench.models.constants import BEARABLE_MISFIT, CURVED_SHARE, PLAINLY_CURVED
from blanketbench.models.family import CURVED, MOSTLY_STRAIGHT, STRAIGHT, FamilyModel
from blanketbench.models.regression import residuals, with_intercept

SPREAD_TERMS = 3


def adapted(model: FamilyModel, dag: np.ndarray) -> FamilyModel:
    families = {
        c: np.flatnonzero(parents).tolist() for c, parents in enumerate(dag.T) if parents.any()
    }
    shape = CURVED if _curved_share(model, families) > CURVED_SHARE else MOSTLY_STRAIGHT
    temperature = model.temperature * (1 + _misfit(model, families) / BEARABLE_MISFIT)
    return model.variant(temperature, shape)


def _curved_share(model: FamilyModel, families: dict[int, list[int]]) -> float:
    straight = model.variant(model.temperature, STRAIGHT)
    gains = [model.evidence(*family) - straight.evidence(*family) for family in families.items()]
    return sum(gain > PLAINLY_CURVED for gain in gains) / (len(gains) + 1)


def _misfit(model: FamilyModel, families: dict[int, list[int]]) -> float:
    """What a typical family's parents say about the size of its noise, which the model ignores.

    Rows pooled from several populations show it most. Differences in evidence that are small
    beside it mean little, so the likelihood is tempered (after Miller and Dunson, 2019).
    """
    design, every_row, misfits = model.design, np.ones(len(model.weights), bool), [0.0]
    for child, parents in families.items():
        if design.has_density[child]:
            sizes = np.abs(model.fit(child, parents, every_row).residuals(design.codes[child])[0])
            terms = [design.terms[design.first[p] : design.first[p + 1]] for p in parents]
            inputs = with_intercept(*(block[:SPREAD_TERMS].T for block in terms))
            left = (np.var(residuals(inputs, sizes)) + 1e-6) / (np.var(sizes) + 1e-6)
            misfits.append(-model.rows / 2 * np.log(left) - inputs.shape[1])
    return max(0.0, float(np.median(misfits)))
