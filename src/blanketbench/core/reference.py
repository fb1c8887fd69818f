"""Pass a named tuple of arrays between kernels as one pointer.

Numba passes a tuple as all its fields, seven words an array. With a search's dozens of arrays
that makes calls slow and compiling several times slower. It is only for kernels that count no
references.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_model,
)


class Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target.instance_class.__name__})")

    @property
    def key(self) -> Any:
        return self.target


@register_model(Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        pointer = manager.lookup(reference.target).get_value_type().as_pointer()
        super().__init__(manager, reference, pointer)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, field: str) -> Any:
        return reference.target[reference.target.fields.index(field)]


@lower_getattr_generic(Reference)
def _load_field(context: Any, builder: Any, reference: Reference, pointer: Any, field: str) -> Any:
    index = reference.target.fields.index(field)
    return builder.load(cgutils.gep_inbounds(builder, pointer, 0, index))


@intrinsic
def by_reference(typing: Any, state: Any) -> Any:
    """A reference to `state` that is valid until the calling kernel returns."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.alloca_once_value(builder, args[0])

    return Reference(state)(state), generate
