"""Vector instructions for numba, as portable LLVM: 32 bytes of one type of number at a time.

The compiler's own vectoriser spends more on set-up than a short loop takes, and cannot keep a tile
of a matrix in registers. Arrays are contiguous, and an index counts cells from the first.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

BITS = 256
_WORD = ir.IntType(64)


class Lanes(types.Type):
    def __init__(self, number: Any, count: int = 0) -> None:
        self.number, self.count = number, count or BITS // number.bitwidth
        super().__init__(f"Lanes({number}, {self.count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.number).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def aligned(count: int, dtype: Any = float) -> np.ndarray:
    """An empty array, no vector of whose cells lies across two lines of the cache."""
    size = count * np.dtype(dtype).itemsize
    room = np.empty(size + BITS // 8, np.uint8)
    start = -room.__array_interface__["data"][0] % (BITS // 8)
    return room[start : start + size].view(dtype)


def emitter(emit: Callable[..., Any]) -> Callable[..., Any]:
    """An intrinsic's generator, from a function of the builder and the arguments."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *args)

    return generate


def on_stack(builder: Any, value: Any) -> Any:
    """The address of a copy. Room made at the function's entry is made once, even in a loop."""
    with builder.goto_entry_block():
        address = builder.alloca(value.type)
    builder.store(value, address)
    return address


def read(builder: Any, array: Any, index: Any, count: int) -> Any:
    return builder.load(_address(builder, array, index, count), align=1)


def write(builder: Any, array: Any, index: Any, value: Any) -> None:
    builder.store(value, _address(builder, array, index, value.type.count), align=1)


def _address(builder: Any, array: Any, index: Any, count: int) -> Any:
    data = builder.extract_value(array, 4)  # after meminfo, parent, size and item size
    vector = ir.VectorType(data.type.pointee, count)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def spread(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(ir.Undefined), value, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), count)([0] * count))


def flags(builder: Any, word: Any, count: int) -> Any:
    bits = builder.trunc(word, ir.IntType(count))
    return builder.bitcast(bits, ir.VectorType(ir.IntType(1), count))


def word_of(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), _WORD)


@intrinsic
def count_of(typing: Any, array: Any) -> Any:
    """How many of its cells are taken at a time."""
    return types.int64(array), emitter(lambda builder, _: _WORD(Lanes(array.dtype).count))


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    lanes = Lanes(array.dtype)
    return lanes(array, types.int64), emitter(lambda b, cells, at: read(b, cells, at, lanes.count))


@intrinsic
def load_beside(typing: Any, other: Any, array: Any, index: Any) -> Any:
    """As many cells as `other` has lanes, however wide they are."""
    emit = emitter(lambda builder, _, cells, at: read(builder, cells, at, other.count))
    return Lanes(array.dtype, other.count)(other, array, types.int64), emit


@intrinsic
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    return types.none(array, types.int64, Lanes(array.dtype, value.count)), emitter(write)


@intrinsic
def repeat(typing: Any, like: Any, value: Any) -> Any:
    """In every lane, as a number of the array `like`."""
    lanes = Lanes(like.dtype)
    return lanes(like, like.dtype), emitter(lambda b, _, number: spread(b, number, lanes.count))


@intrinsic
def less_product(typing: Any, value: Any, left: Any, right: Any) -> Any:
    """`value - left * right`, in one instruction where the processor has it."""

    def emit(builder: Any, value: Any, left: Any, right: Any) -> Any:
        product = builder.fmul(left, right, flags=["contract"])
        return builder.fsub(value, product, flags=["contract"])

    return value(value, value, value), emitter(emit)


# The rest are for whole numbers.


@intrinsic
def select(typing: Any, bits: Any, if_set: Any, if_clear: Any) -> Any:
    """Lane i comes from `if_set` where bit i is set."""
    emit = emitter(lambda b, bits, yes, no: b.select(flags(b, bits, if_set.count), yes, no))
    return if_set(types.int64, if_set, if_set), emit


@intrinsic
def select_nonzero(typing: Any, test: Any, if_nonzero: Any, if_zero: Any) -> Any:
    emit = emitter(lambda b, test, yes, no: b.select(_is_nonzero(b, test), yes, no))
    return if_zero(test, if_zero, if_zero), emit


@intrinsic
def nonzero_bits(typing: Any, value: Any) -> Any:
    return types.int64(value), emitter(lambda b, value: word_of(b, _is_nonzero(b, value)))


def _is_nonzero(builder: Any, value: Any) -> Any:
    return builder.icmp_signed("!=", value, value.type(None))


@intrinsic
def plus_narrower(typing: Any, value: Any, narrower: Any) -> Any:
    """`narrower` has no sign."""
    emit = emitter(lambda b, value, narrower: b.add(value, b.zext(narrower, value.type)))
    return value(value, narrower), emit


@intrinsic
def folded(typing: Any, value: Any) -> Any:
    """What `load_beside` gave, added up into one register."""
    lanes = Lanes(value.number)

    def emit(builder: Any, value: Any) -> Any:
        places = ir.VectorType(ir.IntType(32), lanes.count)
        starts = range(0, value.type.count, lanes.count)
        parts = (places(list(range(start, start + lanes.count))) for start in starts)
        return reduce(builder.add, [builder.shuffle_vector(value, value, part) for part in parts])

    return lanes(value), emitter(emit)


@intrinsic
def total(typing: Any, value: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        result = value.type.element(0)
        for lane in range(value.type.count):
            result = builder.add(result, builder.extract_element(value, _WORD(lane)))
        return result

    return value.number(value), emitter(emit)


def _define_operator(instruction: str, *symbols: Any) -> None:
    emit = emitter(lambda builder, left, right: getattr(builder, instruction)(left, right))
    apply = intrinsic(lambda typing, left, right: (left(left, left), emit))

    def implement(left: Any, right: Any) -> Any:
        def applied(left: Any, right: Any) -> Any:
            return apply(left, right)

        return applied if isinstance(left, Lanes) and left == right else None

    for symbol in symbols:
        overload(symbol)(implement)


_define_operator("and_", operator.and_)
_define_operator("xor", operator.xor)
_define_operator("or_", operator.or_, operator.ior)
_define_operator("add", operator.add, operator.iadd)
