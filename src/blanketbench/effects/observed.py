"""Allow for missing outcomes, by weighting each row by its chance of having one."""

import numpy as np

from blanketbench.core.seeds import derive_rng
from blanketbench.effects.sample import Sample
from blanketbench.effects.terms import Terms, join_terms

FEWEST_MISSING = 10  # fewer cannot show what they depend on
LEAST_CHANCE = 0.02  # or one row could stand for hundreds


def is_weighted(is_missing: np.ndarray) -> bool:
    return bool(is_missing.sum() >= FEWEST_MISSING)


def with_missing_outcomes_allowed_for(sample: Sample) -> Sample:
    is_missing = np.isnan(sample.outcome)
    if not is_weighted(is_missing):
        return sample
    from blanketbench.effects.nuisance import CrossFit, make_splits  # LightGBM is slow to import

    # A column that goes missing with the outcome would only give the gaps away.
    seen = [
        n for n, column in enumerate(sample.table.columns) if column.gaps[is_missing].mean() < 0.5
    ]
    parts = (
        Terms(*map(np.nan_to_num, sample.known_terms(n))) for n in seen if n != sample.leading[0]
    )
    terms = join_terms(parts, len(is_missing))
    splits = list(make_splits(is_missing, None, 3, derive_rng(sample.seed, "observed")))
    chance = CrossFit(terms, 1.0 * ~is_missing, sample.weights, splits).predict(terms)
    sample.weights = sample.weights * (1 - is_missing.mean()) / np.maximum(chance, LEAST_CHANCE)
    return sample
