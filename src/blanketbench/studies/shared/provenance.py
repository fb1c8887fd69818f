import hashlib
import json
import os
from pathlib import Path
from typing import Any

from blanketbench.core.versions import installed_versions
from blanketbench.learners.conda import provide, versions_in


def record(data: list[Path], config: dict[str, Any], versions: dict[str, str]) -> str:
    """`versions` are those beside Snakemake; a conda environment's own overrule them."""
    shared = os.path.commonpath([path.parent for path in data])
    checksums = {
        path.relative_to(shared).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in data
    }
    content = {"config": config, "versions": versions | installed_versions(), "sha256": checksums}
    learners = config.get("learners", {}).items()
    if own := {
        name: versions_in(provide(one["conda"])) for name, one in learners if "conda" in one
    }:
        content["environments"] = own
    return json.dumps(content, indent=1, sort_keys=True) + "\n"
