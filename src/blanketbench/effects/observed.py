"""Allow for missing outcomes, by weighting each row by its chance of having one."""

import numpy as np
from scipy.special import logit

from blanketbench.core.centring import standardise
from blanketbench.core.seeds import derive_rng
from blanketbench.effects.plan import Plan
from blanketbench.effects.sample import Sample
from blanketbench.effects.terms import Terms, join_terms

FEWEST_MISSING = 10  # fewer cannot show what they depend on
MOST_WEIGHT = 20  # against a typical 1, or one row could stand for hundreds


def is_weighted(is_missing: np.ndarray) -> bool:
    return bool(is_missing.sum() >= FEWEST_MISSING)


def with_missing_outcomes_allowed_for(sample: Sample, plan: Plan) -> Sample:
    is_missing = np.isnan(sample.outcome)
    if is_weighted(is_missing):
        # A column that goes missing with the outcome would only give the gaps away.
        seen = [n for n, c in enumerate(sample.table.columns) if c.gaps[is_missing].mean() < 0.5]
        # An instrument's effect is not that of all rows, so what it holds fixed needs no weights.
        held = (
            [*plan.adjusted, plan.place(plan.question.instrument)]
            if plan.question.instrument
            else []
        )
        usual = _chance(sample, [place for place in seen if place in held])
        sample.weights = sample.weights * np.minimum(usual / _chance(sample, seen), MOST_WEIGHT)
    return sample


def _chance(sample: Sample, given: list[int]) -> np.ndarray:
    from blanketbench.effects.nuisance import CrossFit, make_splits  # LightGBM is slow to import

    has_one = ~np.isnan(sample.outcome)
    parts = (sample.known_terms(place) for place in given if place != sample.leading[0])
    terms = Terms(*map(np.nan_to_num, join_terms(parts, len(has_one))))
    fixed = sample.dependence.fixed_effects
    for kind in np.atleast_2d(fixed) if given and fixed is not None else ():
        shares = (np.bincount(kind, has_one) + 1)[kind] / (np.bincount(kind) + 2)[kind]
        terms = terms._replace(straight=np.c_[terms.straight, standardise(logit(shares))])
    splits = list(make_splits(has_one, None, 3, derive_rng(sample.seed, "observed")))
    return CrossFit(terms, has_one * 1.0, sample.weights, splits).predict(terms).clip(1e-6)
