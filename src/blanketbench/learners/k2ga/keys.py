"""Vector instructions on an individual's 16-bit keys, as many at a time as a set has bits."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from blanketbench.core.lanes import emitter, flags, read, spread, word_of, write

_key_array = types.int16[::1]


@intrinsic
def smaller_keys(typing: Any, sets: Any, keys: Any, first: Any, key: Any) -> Any:
    """The set of each i for which `keys[first + i] < key`."""
    count = sets.dtype.bitwidth

    def emit(builder: Any, _: Any, keys: Any, first: Any, key: Any) -> Any:
        others = read(builder, keys, first, count)
        return word_of(builder, builder.icmp_signed("<", others, spread(builder, key, count)))

    return types.int64(sets, _key_array, types.int64, types.int16), emitter(emit)


@intrinsic
def blend_keys(
    typing: Any, sets: Any, keys: Any, target: Any, bits: Any, if_set: Any, if_clear: Any
) -> Any:
    """Write keys at `target`, each read at one of two other offsets as its bit says."""
    count = sets.dtype.bitwidth

    def emit(builder: Any, _: Any, keys: Any, target: Any, bits: Any, *offsets: Any) -> None:
        sources = [read(builder, keys, offset, count) for offset in offsets]
        write(builder, keys, target, builder.select(flags(builder, bits, count), *sources))

    return types.none(sets, _key_array, *[types.int64] * 4), emitter(emit)
