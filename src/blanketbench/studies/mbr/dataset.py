from pathlib import Path

from blanketbench.core.tsv import read_tsv
from blanketbench.reading import uci as repository


def provide(
    table: Path,
    uci: int,
    download: bool,
    sha256: str | None = None,
    target: str = "",
    copy: Path | None = None,
) -> None:
    if copy and not download:
        content, remedy = copy.read_bytes(), f"restore {copy}"
    else:
        frame, targets = repository.download(uci)
        remedy = "the source has changed; check it, then update the dataset's `sha256`"
        if copy:
            frame = repository.name_by_position(frame, targets, list(read_tsv(copy)), target)
            remedy = "the source has changed; set `download: false` to use the project's copy"
        content = repository.canonical_bytes(frame)
    if sha256:
        repository.verify_checksum(content, sha256, remedy)
    table.write_bytes(content)
