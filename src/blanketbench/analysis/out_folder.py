"""Put results in the user's folder without harming any file that we did not write there."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from blanketbench.core.errors import InputError
from blanketbench.core.files import write_whole
from blanketbench.report.file_names import IGNORING, PRIVATE


class OutFolder:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"--out: {path} is a file, not a folder")
        self.path, self.private = path, path / PRIVATE
        self.work = self.private.absolute() / "work"  # the cache and the logs
        self.ledger = self.private / "written.txt"  # a checksum and a name on each line

    def check_free(self, names: Iterable[str]) -> None:
        for name in names:
            target = self.path / name
            blocked = os.path.lexists(target.parent) and not target.parent.is_dir()
            if blocked or (os.path.lexists(target) and not self._is_ours(name)):
                raise InputError(
                    f"{target.parent if blocked else target} is in the way, and is not as "
                    "Blanketbench wrote it: move it, or give another --out"
                )

    def make_private(self) -> None:
        """Before any row is written there, or `git add` could stage it."""
        write_whole(self.path / IGNORING, b"*\n")

    def publish(self, files: dict[str, bytes]) -> None:
        """Write `files`, and remove our earlier ones that they do not replace."""
        self.check_free(files)
        self.make_private()
        for name in {line.partition(" ")[2] for line in self._lines()} - files.keys():
            if self._is_ours(name):
                (self.path / name).unlink()
        # The ledger first, so that a kill cannot leave a file of ours looking like the user's.
        with self.ledger.open("a") as ledger:
            ledger.writelines(f"{_entry(name, content)}\n" for name, content in files.items())
        for name, content in files.items():
            write_whole(self.path / name, content)

    def _is_ours(self, name: str) -> bool:
        target = self.path / name
        is_plain = target.is_file() and not target.is_symlink()
        return is_plain and _entry(name, target.read_bytes()) in self._lines()

    def _lines(self) -> list[str]:
        return self.ledger.read_text().splitlines() if self.ledger.exists() else []


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {name}"
