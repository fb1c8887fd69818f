"""Note what a user's learner or ranker really imports, opens and starts.

Python's audit events tell of most of it. Compiled libraries open files unseen, so a file that the
code or its options spell out counts too.
"""

import ast
import inspect
import os
import re
import shlex
import sys
import sysconfig
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from glob import glob
from pathlib import Path
from typing import Any

from blanketbench.core.digests import file_digest, imported_names, syntax_tree
from blanketbench.core.locations import PACKAGE
from blanketbench.core.reads import note, unsettle, watched

CODE = {".py", ".r", ".jl", ".m", ".sh", ".pl", ".rb", ".js", ".jar", ".so", ".stan", ".c", ".cpp"}
LIKE_A_FILE = r"[\w./ -]{1,200}\.[A-Za-z]\w{0,7}"
WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
NO_INPUTS = ("/proc/", "/sys/", "/dev/")
COMPILED_CACHES = (".pyc", ".nbi", ".nbc")  # they follow from the sources


class _Seen:
    """All since this process first ran such code, for a module reads its files only once."""

    def __init__(self) -> None:
        self.since, self.is_on = time.time(), False
        self.read: set[Path] = set()
        self.written: set[Path] = set()
        self.listed: set[Path] = set()
        self.commands: list[list[str]] = []
        self.went_online = False
        sys.addaudithook(self.hear)

    def hear(self, event: str, arguments: tuple) -> None:
        if not self.is_on:
            return
        if event in ("open", "sqlite3.connect", "ctypes.dlopen") and _is_path(arguments[0]):
            is_written = event == "open" and arguments[2] & WRITING
            (self.written if is_written else self.read).add(_path(arguments[0]))
        elif event == "os.rename":
            self.written.add(_path(arguments[1]))
        elif event in ("os.listdir", "os.scandir") and _is_path(arguments[0]) and _user_asks():
            self.listed.add(_path(arguments[0]))
        elif event == "subprocess.Popen" and _user_asks():
            self.commands.append(list(map(os.fsdecode, arguments[1])))
        elif event == "os.system" and _user_asks():
            self.commands.append(["sh", "-c", os.fsdecode(arguments[0])])
        elif event == "socket.connect":
            self.went_online |= isinstance(arguments[1], tuple)


_seen = cache(_Seen)


@contextmanager
def watching(options: Any, watch: Sequence[str], command: str = "") -> Iterator[None]:
    """Run a user's code within this, or their outside program, whose `command` it is."""
    seen, wrote_bytecode = _seen(), sys.dont_write_bytecode
    _note_watched(watch)
    # Python takes its bytecode for fresh after an edit of the same size in the same second.
    seen.is_on, sys.dont_write_bytecode = not command, True
    try:
        yield
    finally:
        seen.is_on, sys.dont_write_bytecode = False, wrote_bytecode
        files = seen.read | {_path(text) for text in _texts(options) if file_digest(text)}
        if any(text.partition(".")[0] == PACKAGE.name for text in _texts(options)):
            note("package", PACKAGE)
        files |= set() if command else set(_modules_files())
        for words in [shlex.split(command)] if command else seen.commands:
            files |= set(_programs_files(words, bool(watch), seen))
        for folder in seen.listed:
            note("listing", folder)
        if seen.went_online and not watch:
            unsettle("it used the network")
        _note_files(files - seen.written, seen.since)


def _note_watched(watch: Sequence[str]) -> None:
    for pattern in watch:
        note("pattern", pattern)
        for path in {pattern, *glob(pattern, recursive=True)}:
            watched(path)


def _note_files(files: set[Path], since: float) -> None:
    inputs = (
        path
        for path in files
        if not (str(path).startswith(NO_INPUTS) or path.suffix in COMPILED_CACHES)
    )
    packages = set()
    for path in inputs:
        if package := _installed_package(path):
            packages.add(package)
        elif _is_users(path):
            note("file", path)
            if file_digest(path) and path.stat().st_mtime > since:
                unsettle(f"{path.name} changed while it ran")
    for package in packages:
        note("package", package)


def _modules_files() -> Iterator[Path]:
    """Each loaded module, and what the user's own could read without our seeing it."""
    note("variable", "PYTHONPATH")
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str) or name in ("__main__", "__mp_main__"):
            continue
        yield (path := _path(file))
        is_source = _is_users(path) and path.suffix == ".py" and path.is_file()
        if is_source and (tree := syntax_tree(path.read_bytes())):
            yield from _spelt_out(tree, path.parent)


def _spelt_out(tree: ast.Module, folder: Path) -> Iterator[Path]:
    """Those that are absent count too: the code may do otherwise once they are there."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            paths = _path(text), folder / text
            yield from (p for p in paths if re.fullmatch(LIKE_A_FILE, text) or file_digest(p))
    for top in {name.partition(".")[0] for name in imported_names(tree)}:
        if top == PACKAGE.name:
            note("package", PACKAGE)
        elif top not in sys.stdlib_module_names:
            for place in map(_path, sys.path):
                yield from (place / f"{top}.py", place / top / "__init__.py")


def _programs_files(words: list[str], is_told: bool, seen: _Seen) -> Iterator[Path]:
    """The files that a command names, and the code beside its scripts."""
    note("program", words[0])
    within = [part for word in words for part in (word, *re.split(r"[\s=;'\"()]+", word))]
    named = {_path(part) for part in within if "/" in part or part != words[0]}
    files = {path for path in named if file_digest(path) and path not in seen.written}
    own = files - {Path(sys.executable)}
    scripts = [path for path in own if path.suffix.lower() in CODE or _has_shebang(path)]
    if not (scripts or is_told):
        unsettle(f"the code that {words[0]} runs is not known")
    yield from files
    yield from (path for path in named if path.suffix.lower() in CODE)  # it may be mended
    for script in filter(_is_users, scripts):
        yield from _code_within(script.parent)


def _has_shebang(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"#!"


def _code_within(folder: Path, depth: int = 0) -> Iterator[Path]:
    """Two folders down, and further for as long as each holds code."""
    entries = [folder / name for name in glob("*", root_dir=folder)]
    code = [path for path in entries if path.suffix.lower() in CODE and path.is_file()]
    yield from code
    if (code or depth < 2) and not (folder / "pyvenv.cfg").exists():
        for inner in (path for path in entries if path.is_dir() and not path.is_symlink()):
            yield from _code_within(inner, depth + 1)


def _texts(value: Any) -> Iterable[str]:
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in _texts(item)]
    return [value] if isinstance(value, str) else []


def _is_path(value: Any) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def _path(value: Any) -> Path:
    return Path(os.fsdecode(value)).absolute()


@cache
def _installed_package(path: Path) -> Path | None:
    found = re.match(r".*/(?:site|dist)-packages/[^/]+", path.as_posix())
    return Path(found[0]) if found and Path(found[0]) != PACKAGE else None


@cache
def _is_standard(path: Path) -> bool:
    return path.is_relative_to(STANDARD_LIBRARY) and not _installed_package(path)


def _is_users(path: Path) -> bool:
    return not (_installed_package(path) or _is_standard(path) or path.is_relative_to(PACKAGE))


def _user_asks() -> bool:
    """Libraries and `import` also list folders and start programs, for their own ends."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        file = frame.f_code.co_filename
        if file.startswith("<frozen importlib"):
            return False
        if not (file.startswith("<frozen") or file == __file__ or _is_standard(Path(file))):
            return _is_users(Path(file))
    return False
