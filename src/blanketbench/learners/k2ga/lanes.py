"""Vector instructions for numba, as portable LLVM: four int64 words, or 64 keys, at a time.

The compiler's own vectoriser spends more on set-up than a loop over twenty nodes takes.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 4
_WORD = ir.IntType(64)
_WORDS = ir.VectorType(_WORD, LANES)
_KEYS = ir.VectorType(ir.IntType(16), 64)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WORDS))
_word_array, _key_array = types.int64[::1], types.int16[::1]


def _address(builder: Any, array: Any, index: Any, vector: Any) -> Any:
    data = builder.extract_value(array, 4)  # after meminfo, parent, size and item size
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _read(builder: Any, array: Any, index: Any, vector: Any) -> Any:
    return builder.load(_address(builder, array, index, vector), align=2)


def _write(builder: Any, array: Any, index: Any, value: Any) -> None:
    builder.store(value, _address(builder, array, index, value.type), align=2)


def _repeat(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(ir.Undefined), value, _WORD(0))
    zeros = ir.VectorType(ir.IntType(32), vector.count)([0] * vector.count)
    return builder.shuffle_vector(first, first, zeros)


def _flags(builder: Any, word: Any, count: int) -> Any:
    bits = builder.trunc(word, ir.IntType(count))
    return builder.bitcast(bits, ir.VectorType(ir.IntType(1), count))


def _emitter(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = emit(builder, *args)
        return context.get_dummy_value() if result is None else result

    return generate


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    return _lanes(_word_array, types.int64), _emitter(lambda b, a, i: _read(b, a, i, _WORDS))


@intrinsic
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    return types.none(_word_array, types.int64, _lanes), _emitter(_write)


@intrinsic
def repeat(typing: Any, word: Any) -> Any:
    return _lanes(types.int64), _emitter(lambda builder, word: _repeat(builder, word, _WORDS))


@intrinsic
def select(typing: Any, bits: Any, if_set: Any, if_clear: Any) -> Any:
    """Lane i comes from `if_set` where bit i is set."""
    emit = _emitter(lambda b, bits, yes, no: b.select(_flags(b, bits, LANES), yes, no))
    return _lanes(types.int64, _lanes, _lanes), emit


@intrinsic
def select_nonzero(typing: Any, test: Any, if_nonzero: Any, if_zero: Any) -> Any:
    emit = _emitter(lambda b, test, yes, no: b.select(_is_nonzero(b, test), yes, no))
    return _lanes(_lanes, _lanes, _lanes), emit


@intrinsic
def nonzero_bits(typing: Any, value: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        return builder.zext(builder.bitcast(_is_nonzero(builder, value), ir.IntType(LANES)), _WORD)

    return types.int64(_lanes), _emitter(emit)


def _is_nonzero(builder: Any, value: Any) -> Any:
    return builder.icmp_signed("!=", value, _WORDS([0] * LANES))


@intrinsic
def total(typing: Any, value: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        result = _WORD(0)
        for lane in range(LANES):
            result = builder.add(result, builder.extract_element(value, _WORD(lane)))
        return result

    return types.int64(_lanes), _emitter(emit)


def _smaller_keys(count: int) -> Any:
    """Bit i is set where `keys[first + i] < key`, for i below `count`."""
    vector = ir.VectorType(_KEYS.element, count)

    def emit(builder: Any, keys: Any, first: Any, key: Any) -> Any:
        others = _read(builder, keys, first, vector)
        smaller = builder.icmp_signed("<", others, _repeat(builder, key, vector))
        return builder.zext(builder.bitcast(smaller, ir.IntType(count)), _WORD)

    signature = types.int64(_key_array, types.int64, types.int16)
    return intrinsic(lambda typing, keys, first, key: (signature, _emitter(emit)))


smaller_among_32, smaller_among_64 = _smaller_keys(32), _smaller_keys(64)


@intrinsic
def blend_keys(typing: Any, keys: Any, target: Any, bits: Any, if_set: Any, if_clear: Any) -> Any:
    """Write 64 keys at `target`, each read at one of two other offsets as its bit says."""

    def emit(builder: Any, keys: Any, target: Any, bits: Any, *offsets: Any) -> None:
        sources = [_read(builder, keys, offset, _KEYS) for offset in offsets]
        _write(builder, keys, target, builder.select(_flags(builder, bits, 64), *sources))

    return types.none(_key_array, *[types.int64] * 4), _emitter(emit)


def _define_operator(instruction: str, *symbols: Any) -> None:
    emit = _emitter(lambda builder, left, right: getattr(builder, instruction)(left, right))
    apply = intrinsic(lambda typing, left, right: (_lanes(_lanes, _lanes), emit))

    def implement(left: Any, right: Any) -> Any:
        def applied(left: Any, right: Any) -> Any:
            return apply(left, right)

        return applied if left == right == _lanes else None

    for symbol in symbols:
        overload(symbol)(implement)


_define_operator("and_", operator.and_)
_define_operator("xor", operator.xor)
_define_operator("or_", operator.or_, operator.ior)
_define_operator("add", operator.add, operator.iadd)
