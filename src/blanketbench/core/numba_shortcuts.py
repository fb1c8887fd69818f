"""Work that numba does by default, and that our kernels do not need.

These lean on numba's private methods, which is why pyproject.toml bounds its version.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys


class LightCache(FunctionCache):
    """Numba's own first imports the whole compiler, which takes longer than loading all kernels."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # the allocator, which is all that a compiled kernel needs
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class CalleeCompiler(Compiler):
    """For a function that only kernels call. It is optimised and built once, as a part of them.

    Numba would build it on its own too, and again inside each function above it.
    """

    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _UnbuiltLibrary(target.codegen(), "callee"), *rest)


class _UnbuiltLibrary(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None)  # there is no machine code to tell

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
