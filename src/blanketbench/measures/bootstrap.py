"""Percentile bootstrap. An array of samples holds the estimate first, then its resamples."""

import numpy as np


def resample_weights(count: int, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """How often each unit is drawn in each resample. Row 0 is the sample itself."""
    drawn = rng.multinomial(count, np.full(count, 1 / count), resamples)
    return np.vstack([np.ones(count), drawn])


def interval(samples: np.ndarray) -> tuple[float, float, float]:
    """The estimate in `samples[0]`, and the central 95% of the rest, widened to hold it."""
    low, high = np.quantile(samples[1:], [0.025, 0.975])
    return float(samples[0]), float(min(low, samples[0])), float(max(high, samples[0]))


def mean_samples(values: np.ndarray, resamples: int, seed: int) -> np.ndarray:
    weights = resample_weights(len(values), resamples, np.random.default_rng(seed))
    return weights @ np.asarray(values, float) / len(values)


def named_interval(name: str, samples: np.ndarray) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), interval(samples), strict=True))


def standard_score(differences: np.ndarray) -> float:
    """The mean of paired differences, in standard errors."""
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return float(differences.mean() / error) if error > 1e-12 else 0.0


def normal_samples(values: np.ndarray, resamples: int, seed: int) -> np.ndarray:
    """In place of `mean_samples`, where the units are a table's rows and so are many."""
    draws = np.r_[0, np.random.default_rng(seed).standard_normal(resamples)]
    return values.mean() + draws * values.std() / np.sqrt(len(values))
