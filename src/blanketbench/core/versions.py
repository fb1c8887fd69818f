"""The versions that results can depend on."""

import platform
import re
from contextlib import suppress
from functools import cache
from importlib import metadata

# Where a library is imported under another name than it is installed by.
DISTRIBUTIONS = {
    "arff": "liac-arff",
    "causallearn": "causal-learn",
    "cchardet": "faust-cchardet",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}


@cache
def installed_versions() -> dict[str, str]:
    """Python, Blanketbench, and every library that it asks for, or that it finds as a peer."""
    asked = [line for line in _about("blanketbench")[1] if "'dev'" not in line]
    versions = {"python": platform.python_version()}
    for name in sorted({"blanketbench", *map(name_in, asked)}):
        versions |= {name: version} if (version := _installed(name)[0]) else {}
    return versions


def versions_behind(module: str) -> set[str]:
    """`name==version` of the library that provides a top-level module, and of all that it needs."""
    names = [name_in(DISTRIBUTIONS.get(module, module))]
    for name in names:
        names += [needed for needed in _installed(name)[1] if needed not in names]
    return {f"{name}=={_installed(name)[0]}" for name in names}


def name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


def _installed(name: str) -> tuple[str, list[str]]:
    """Its version, which is empty if it is absent, and what it always needs."""
    version, requirements = _about(name)
    return version, [name_in(line) for line in requirements if "extra ==" not in line]


@cache
def _about(name: str) -> tuple[str, list[str]]:
    with suppress(metadata.PackageNotFoundError):
        about = metadata.metadata(name)
        return about["Version"], about.get_all("Requires-Dist") or []
    return "", []
