import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from blanketbench.core.versions import installed_versions


def record(
    provenance: Path, config: dict[str, Any], host: dict[str, str], data: Sequence[Path] = ()
) -> None:
    """`host` has the versions beside Snakemake; a conda environment's own overrule them."""
    shared = os.path.commonpath([path.parent for path in data]) if data else ""
    checksums = {
        path.relative_to(shared).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in data
    }
    content = {"config": config, "versions": host | installed_versions(), "sha256": checksums}
    provenance.write_text(json.dumps(content, indent=1, sort_keys=True) + "\n")
