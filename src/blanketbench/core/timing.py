"""Time a run without the imports that it happens to be the first to need."""

import builtins
import importlib
import time
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def timed(run: Callable[[], Result]) -> tuple[Result, float]:
    importing, depth = 0.0, 0

    def uncounted(load: Any) -> Any:
        def wrapped(*arguments: Any, **keywords: Any) -> Any:
            nonlocal importing, depth
            started, depth = time.perf_counter(), depth + 1
            try:
                return load(*arguments, **keywords)
            finally:
                depth -= 1
                importing += 0 if depth else time.perf_counter() - started

        return wrapped

    plain = builtins.__import__, importlib.import_module
    builtins.__import__, importlib.import_module = map(uncounted, plain)
    try:
        started = time.perf_counter()
        result = run()
        return result, max(0.0, time.perf_counter() - started - importing)
    finally:
        builtins.__import__, importlib.import_module = plain
