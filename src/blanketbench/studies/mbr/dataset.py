import json
from pathlib import Path

import pandas as pd

from blanketbench.core.binning import bin_table
from blanketbench.core.locations import PROJECT
from blanketbench.core.reads import watched
from blanketbench.core.tsv import read_tsv
from blanketbench.reading import uci as repository

COPIES = PROJECT / "resources" / "uci"


def provide(uci: int, sha256: str | None, download: bool) -> bytes:
    """The paper's tables come from the project's copies, unless the user asks to `download`."""
    known = json.loads(watched(COPIES / "index.json").read_bytes()).get(str(uci))
    copy = known and watched(COPIES / known["file"])
    if copy and not download:
        content, remedy = copy.read_bytes(), f"restore {copy}"
    else:
        frame, targets = repository.download(uci)
        remedy = "the source has changed; check it, then update the dataset's `sha256`"
        if copy:
            frame = repository.name_by_position(
                frame, targets, list(read_tsv(copy)), known["target"]
            )
            remedy = "the source has changed; set `download: false` to use the project's copy"
        content = repository.canonical_bytes(frame)
    if sha256 := known["sha256"] if known else sha256:
        repository.verify_checksum(content, sha256, remedy)
    return content


def bin_dataset(table: Path, bins: int) -> pd.DataFrame:
    return bin_table(read_tsv(table), bins)
