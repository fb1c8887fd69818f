import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.binning import bin_table, is_real
from blanketbench.core.locations import PROJECT
from blanketbench.core.reads import watched
from blanketbench.core.table import Bins, Column, Scale, Table
from blanketbench.core.tsv import read_tsv
from blanketbench.learners.codes import encode
from blanketbench.learners.method import View
from blanketbench.learners.views import frame_of
from blanketbench.reading import uci as repository
from blanketbench.reading.options import Reading

COPIES = PROJECT / "resources" / "uci"


def provide(settings: dict[str, Any], download: bool) -> bytes | pd.DataFrame:
    """The paper's tables come from the project's copies, unless the user asks to `download`."""
    if settings["table"]:
        return frame_of(_read(settings, bins=2), View.AS_IS)
    uci, sha256 = settings["uci"], settings["sha256"]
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


def bin_dataset(source: Path, settings: dict[str, Any], bins: int) -> dict[str, Any]:
    table = binned_table(source, settings, bins)
    return {"binned": frame_of(table, View.BINS), "table": table}


def binned_table(source: Path, settings: dict[str, Any], bins: int) -> Table:
    """A user's table loses the rows that `evaluate` would keep from a learner of bins."""
    if settings["table"]:
        table = _read(settings, bins)
        columns = table.take(np.flatnonzero(table.bins.rows)).columns
        binned = frame_of(table, View.BINS)[table.bins.rows]
    else:
        binned = bin_table(frame := read_tsv(source), bins)
        columns = [
            Column(name, Scale.REAL, values.to_numpy(float))
            if is_real(values.dropna())
            else Column(name, Scale.NOMINAL, binned[name].to_numpy(float))
            for name, values in frame.items()
        ]
    codes = encode(binned)
    labels = [list(map(str, range(column.max() + 1))) for column in codes]
    return Table(columns, Bins(codes, labels, np.ones(len(binned), bool)))


def _read(settings: dict[str, Any], bins: int) -> Table:
    from blanketbench.reading.tables import read_table

    return read_table(
        str(watched(settings["table"])), Reading(**settings["reading"], bins=bins)
    ).table
