"""A hash of the code that a job uses, found by following imports.

Comments, docstrings and layout do not count. The versions of imported libraries do.
"""

import ast
import hashlib
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

from blanketbench.core.locations import PACKAGE

DISTRIBUTIONS = {"sklearn": "scikit-learn", "causallearn": "causal-learn", "yaml": "pyyaml"}


@cache
def code_fingerprint(*targets: str) -> str:
    """Each target is `FILE.py:name`, `package.module:name` or `package.module.name`."""
    parts: set[str] = set()
    for target in targets:
        home = target.rpartition(":")[0] or target.rpartition(".")[0]
        if home.endswith(".py"):
            _follow(Path(home).stem, Path(home).resolve().parent, parts)
        else:
            _follow(home, Path.cwd(), parts)
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:16]


@cache
def file_fingerprint(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _follow(module: str, user_root: Path, parts: set[str]) -> None:
    top = module.partition(".")[0]
    root = PACKAGE.parent if top == PACKAGE.name else user_root
    source = _source_file(root, module)
    if source is None:
        if top != PACKAGE.name and top not in sys.stdlib_module_names:
            parts.add(f"{top}=={_version(top)}")
        return
    digest, imports = _read(source, module)
    if f"{module} {digest}" not in parts:
        parts.add(f"{module} {digest}")
        for imported in imports:
            _follow(imported, user_root, parts)


@cache
def _source_file(root: Path, module: str) -> Path | None:
    base = root.joinpath(*module.split("."))
    candidates = (base.with_name(f"{base.name}.py"), base / "__init__.py")
    return next((path for path in candidates if path.is_file()), None)


@cache
def _version(package: str) -> str:
    try:
        return metadata.version(DISTRIBUTIONS.get(package, package))
    except metadata.PackageNotFoundError:
        return "unknown"


@cache
def _read(source: Path, module: str) -> tuple[str, list[str]]:
    """A module's hash, and every name that it may import as a module."""
    try:
        tree = ast.parse(source.read_bytes())
    except SyntaxError:  # a user's broken learner: its job records the crash
        return file_fingerprint(str(source)), []
    package = module.split(".")[: None if source.stem == "__init__" else -1]
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            base += [node.module] if node.module else []
            imports += [".".join(base), *(".".join([*base, name.name]) for name in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), [name for name in imports if name]


def forget_files() -> None:
    """A notebook's process lives on while the user edits their learner."""
    for cached in (code_fingerprint, file_fingerprint, _source_file, _read):
        cached.cache_clear()
