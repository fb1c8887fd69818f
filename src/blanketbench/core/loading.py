"""Find the function or class that a config names."""

import importlib.util
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any


def load_named(target: str) -> Any:
    """`target` is `FILE.py:name`, `package.module:name` or `package.module.name`."""
    home, _, name = target.rpartition(":")
    return getattr(_import_file(home), name) if home.endswith(".py") else resolve_name(target)


def _import_file(path: str) -> Any:
    sys.path.insert(0, str(Path(path).resolve().parent))  # as `python FILE.py` would
    spec = importlib.util.spec_from_file_location("user_learner", path)
    assert spec
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # From the source: Python takes bytecode for fresh if the file's size and second are the same.
    exec(compile(Path(path).read_bytes(), module.__file__ or path, "exec"), vars(module))
    return module
