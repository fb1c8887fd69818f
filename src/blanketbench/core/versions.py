"""The versions that results can depend on."""

import platform
from contextlib import suppress
from functools import cache
from importlib import metadata

LIBRARIES = [
    *("blanketbench", "causal-learn", "flopsearch", "gadjid", "matplotlib", "numba", "numpy"),
    *("pandas", "pgmpy", "pyagrum", "scikit-learn", "scipy", "snakemake", "ucimlrepo"),
]


@cache
def installed_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
