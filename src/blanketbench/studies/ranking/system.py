from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.core.seeds import derive_rng
from blanketbench.pipeline.cache import cached
from blanketbench.pipeline.plain import read_plain
from blanketbench.scenarios.systems import System, generate_system

KEYS = ("system", "variables", "noise", "instance")
AXES = [
    "values: system, row, variable",
    "relevance: system, target, input",
    "graph: system, parent, child",
]


def write(
    study: str, source: str, block: range, noise: list[float], rows: int, seed: int
) -> dict[str, Any]:
    keys, systems = zip(
        *generate(study.partition("/")[0], source, block, noise, rows, seed), strict=True
    )
    arrays = dict(zip(System._fields, map(np.array, zip(*systems, strict=True)), strict=True))
    return arrays | labels_of(keys) | {"axes": np.array(AXES)}


def labels_of(keys: Sequence[dict[str, Any]]) -> dict[str, np.ndarray]:
    return {name: np.array([one[name] for one in keys]) for name in KEYS}


def read_systems(path: Path) -> list[tuple[dict[str, Any], System]]:
    stored = read_plain(path)
    return [
        (
            {key: stored[key][n].item() for key in KEYS},
            System(*(stored[f][n] for f in System._fields)),
        )
        for n in range(len(stored["instance"]))
    ]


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
