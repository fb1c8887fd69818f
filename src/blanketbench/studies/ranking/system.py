from itertools import product
from typing import Any

from blanketbench.core.seeds import derive_rng
from blanketbench.pipeline.cache import cached
from blanketbench.scenarios.systems import System, generate_system


def generate(
    study: str, source: str, block: range, noise: list[float], rows: int, seed: int
) -> list[tuple[dict[str, Any], System]]:
    """Each with its keys. `source` is a family and a size, such as `gp-d20`."""
    family, _, variables = source.partition("-d")
    every = (
        {"system": family, "variables": int(variables), "noise": level, "instance": instance}
        for level, instance in product(noise, block)
    )
    return [(keys, cached(_system, keys, rows, seed, study)) for keys in every]


def _system(keys: dict[str, Any], rows: int, seed: int, study: str) -> System:
    """The study's name enters the seed, so no two studies share a system."""
    rng = derive_rng(seed, study, *sorted(keys.items()))
    return generate_system(keys["system"], keys["variables"], keys["noise"], rows, rng)
