"""What a file holds, as a short text. In Python, comments, docstrings and layout do not count."""

import ast
import hashlib
import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_dir

from blanketbench.core.files import write_whole

_METHOD = Path(__file__).read_bytes()


def digest(*parts: str | bytes) -> str:
    encoded = (p if isinstance(p, bytes) else p.encode(errors="backslashreplace") for p in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()[:24]


def file_digest(path: str | Path) -> str:
    """Empty if there is no such file."""
    try:
        status = Path(path).stat()
        state = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return _content_digest(Path(path).absolute(), state) if Path(path).is_file() else ""
    except (OSError, ValueError):  # also for a text that can be no path
        return ""


@cache
def _content_digest(path: Path, state: tuple[int, ...]) -> str:
    if path.suffix == ".py":
        return code_summary(path.read_bytes())[0]
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


@cache
def code_summary(source: bytes) -> tuple[str, list[str]]:
    """Its digest, and what it imports. They are kept, or every job would parse the package."""
    kept = Path(user_cache_dir("blanketbench"), "code", digest(source, sys.version, _METHOD))
    with suppress(OSError, ValueError):
        return tuple(json.loads(kept.read_bytes()))
    tree = syntax_tree(source)
    summary = (
        (digest(ast.dump(tree)), sorted(imported_names(tree))) if tree else (digest(source), [])
    )
    with suppress(OSError):  # a read-only home
        write_whole(kept, json.dumps(summary).encode())
    return summary


def syntax_tree(source: bytes) -> ast.Module | None:
    """Without docstrings. None if it is no Python."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return None
    holders: list[ast.Module | ast.ClassDef | ast.FunctionDef] = [tree]
    for holder in holders:
        holder.body = holder.body[ast.get_docstring(holder, clean=False) is not None :]
        holders += [
            node for node in holder.body if isinstance(node, ast.ClassDef | ast.FunctionDef)
        ]
    return tree


def imported_names(tree: ast.Module) -> set[str]:
    """Every name that a module may import as a module, at its top or later, by its full name."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names |= {f"{node.module}", *(f"{node.module}.{name.name}" for name in node.names)}
    return names
