"""Unpack a compressed file, and stop as soon as it is past the limits."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from blanketbench.core.errors import InputError
from blanketbench.reading.sources.grid import check_size

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
TEXTS = ("", ".csv", ".tsv", ".txt", ".data", ".dat", ".arff")
CHUNK, MOST_BYTES = 2**23, 2**30
LINES_A_ROW = 3  # at most: a table may be double spaced, and a cell may have several lines


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A plain file is itself. The copy of a compressed one keeps its inner extension."""
    suffix = path.suffix.lower()
    if suffix not in (*OPENERS, ".zip"):
        yield path
        return
    with TemporaryDirectory() as folder:
        try:
            name, stream = (
                _only_member(path) if suffix == ".zip" else (path.stem, OPENERS[suffix](path))
            )
            copy = Path(folder, f"{path.name}{Path(name).suffix or '.txt'}")
            with stream, copy.open("wb") as target:
                _copy(stream, target, is_text=Path(name).suffix.lower() in TEXTS)
        except (
            OSError,
            EOFError,
            RuntimeError,
            zipfile.BadZipFile,
            lzma.LZMAError,
            zlib.error,
        ) as error:
            raise InputError(f"{path.name} cannot be unpacked: {error}") from None
        yield copy


def _only_member(path: Path) -> tuple[str, IO[bytes]]:
    with zipfile.ZipFile(path) as archive:
        names = [n for n in archive.namelist() if not (n.endswith("/") or Path(n).name[:1] == ".")]
        if len(names) != 1:
            raise InputError(f"{path.name} holds {len(names)} files: unpack it, and name the table")
        return names[0], archive.open(names[0])


def _copy(stream: IO[bytes], target: IO[bytes], is_text: bool) -> None:
    lines = 0
    while chunk := stream.read(CHUNK):
        target.write(chunk)
        if is_text:
            ends = chunk.count(b"\n") or chunk.count(b"\r")
            lines += ends
            check_size(lines // LINES_A_ROW, 0)
            if len(chunk) == CHUNK and not ends:
                raise InputError(f"a line is over {CHUNK // 2**20} MB long, so it is no table")
        if target.tell() > MOST_BYTES:
            raise InputError("the file unpacks to more than 1 GB: take a sample of its rows")
