"""What a file holds, as a short text. In Python, comments, docstrings and layout do not count."""

import ast
import hashlib
from functools import cache
from pathlib import Path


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
    if path.suffix == ".py" and (tree := syntax_tree(path.read_bytes())):
        return digest(ast.dump(tree))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


@cache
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


def imported_names(tree: ast.Module, package: list[str]) -> set[str]:
    """Every name that a module of `package` may import as a module, at its top or later."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            base += [node.module] if node.module else []
            names |= {".".join(base), *(".".join([*base, name.name]) for name in node.names)}
    return names - {""}
