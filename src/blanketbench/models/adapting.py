"""What a first graph tells about a table as a whole: how curved it is, and how ill it fits."""

import numpy as np

from blanketbench.models.family import CURVED, MOSTLY_STRAIGHT, STRAIGHT, FamilyModel

CURVED_SHARE, PLAINLY_CURVED = 0.3, 3.0  # of the families; nats
BEARABLE_MISFIT = 40.0  # nats in a typical family, at which the evidence is halved
SPREAD_TERMS = 3


def adapted(model: FamilyModel, dag: np.ndarray) -> FamilyModel:
    families = {c: np.flatnonzero(own).tolist() for c, own in enumerate(dag.T) if own.any()}
    shape = CURVED if _curved_share(model, families) > CURVED_SHARE else MOSTLY_STRAIGHT
    inflation = model.temperature * (1 + _misfit(model, families) / BEARABLE_MISFIT)
    return model.variant(inflation, shape)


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
            inputs = np.vstack([every_row, *(own[:SPREAD_TERMS] for own in terms)]).astype(float)
            slopes = np.linalg.lstsq(inputs @ inputs.T, inputs @ sizes)[0]
            left = (np.var(sizes - slopes @ inputs) + 1e-6) / (np.var(sizes) + 1e-6)
            misfits.append(-model.rows / 2 * np.log(left) - len(inputs))
    return max(0.0, float(np.median(misfits)))
