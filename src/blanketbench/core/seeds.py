"""Seeds derived from a job's own keys, so that job order and batching never matter."""

import hashlib

import numpy as np


def derive_seed(*keys: object) -> int:
    """A 31-bit seed, which every library accepts."""
    digest = hashlib.sha256("\x1f".join(map(str, keys)).encode()).digest()
    return int.from_bytes(digest[:4], "little") >> 1


def derive_rng(*keys: object) -> np.random.Generator:
    return np.random.default_rng(derive_seed(*keys))
