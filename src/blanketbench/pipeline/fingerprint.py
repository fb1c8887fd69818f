"""The key of a piece of work: its arguments, our code that it uses, and that code's libraries."""

import platform
import re
import sys
from functools import cache
from pathlib import Path

from blanketbench.core.digests import code_summary, digest
from blanketbench.core.locations import PACKAGE
from blanketbench.core.versions import versions_behind


def key_of(work: str) -> str:
    """`work` is a text that says what is done, and names our code as `blanketbench.MODULE...`."""
    modules = sorted(set(re.findall(r"\bblanketbench(?:\.\w+)+", work)))
    return digest(work, *map(code_fingerprint, modules))


@cache
def code_fingerprint(name: str) -> str:
    """Of a module, or of the one that holds a class, and of all that its imports lead to."""
    modules, parts = [name if _source(name) else name.rpartition(".")[0]], set()
    for module in modules:
        top = module.partition(".")[0]
        if source := _source(module):
            own, imported = code_summary(source.read_bytes())
            parts.add(f"{module} {own}")
            modules += set(imported) - set(modules)
        elif top != PACKAGE.name and top not in sys.stdlib_module_names:
            parts |= versions_behind(top)
    return digest(platform.python_version(), *sorted(parts))


@cache
def _source(module: str) -> Path | None:
    top, *inner = module.split(".")
    base = PACKAGE.joinpath(*inner)
    files = (base.with_suffix(".py"), base / "__init__.py") if top == PACKAGE.name else ()
    return next((path for path in files if path.is_file()), None)
