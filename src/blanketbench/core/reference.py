"""Pass arrays between kernels cheaply: with no count of references, and many as one pointer.

Numba counts the references to an array at every view and call, which would dominate a short step.
And it passes a tuple as all its fields, seven words an array, which with a search's dozens of
arrays makes calls slow and compiling several times slower.
"""

from functools import cache
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload_attribute, register_model

from blanketbench.core.lanes import emitter, on_stack

Fields = TypeVar("Fields", bound=type)
_INDEX = ir.IntType(32)


@intrinsic
def borrowed(typing: Any, value: Any) -> Any:
    """An array, or a tuple of them, whose references are not counted.

    It is only for a kernel's arguments, which its caller keeps alive, and must not be returned.
    """
    return value(value), emitter(lambda builder, held: _without_owners(builder, value, held))


def _without_owners(builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):  # its first word is the owner, which `numba.carray` omits too
        return builder.insert_value(value, value.type.elements[0](None), 0)
    if isinstance(kind, types.BaseTuple):
        for index, member in enumerate(kind):
            part = _without_owners(builder, member, builder.extract_value(value, index))
            value = builder.insert_value(value, part, index)
    return value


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


@intrinsic
def by_reference(typing: Any, state: Any) -> Any:
    """For an argument of a `referable` class. It is valid until the calling kernel returns."""
    return Reference(state)(state), emitter(on_stack)


def referable(named_tuple: Fields) -> Fields:
    """Let kernels read this class's fields through `by_reference`. They come `borrowed`."""
    for name in named_tuple._fields:  # type: ignore[attr-defined]
        _define_field(name)
    return named_tuple


@cache
def _define_field(name: str) -> None:
    @intrinsic
    def load(typing: Any, reference: Any) -> Any:
        index = reference.target.fields.index(name)
        kind = reference.target[index]

        def emit(builder: Any, pointer: Any) -> Any:
            field = builder.gep(pointer, [_INDEX(0), _INDEX(index)], inbounds=True)
            return _without_owners(builder, kind, builder.load(field))

        return kind(reference), emitter(emit)

    @overload_attribute(Reference, name, jit_options={"forceinline": True})
    def field(reference: Any) -> Any:
        def loaded(reference: Any) -> Any:
            return load(reference)

        return loaded if name in reference.target.fields else None
