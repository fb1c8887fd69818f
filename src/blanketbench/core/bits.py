"""Word-level primitives: sets of nodes are int64 words of 64 bits each."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from blanketbench.core.compiled import inlined
from blanketbench.core.lanes import emitter, on_stack

Generator = Any  # an array of one uint64, or what `generator` gives


@intrinsic
def popcount(typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), generate


@intrinsic
def lowest_set(typing: Any, word: Any) -> Any:
    """The place of the lowest bit, or 64 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


@inlined
def lowest_bits(count: int) -> int:
    return -1 if count >= 64 else (1 << count) - 1


@intrinsic
def generator(typing: Any, seed: Any) -> Any:
    """A state for `random_word`. On the calling kernel's stack, it can stay in a register."""
    return types.CPointer(types.uint64)(types.uint64), emitter(on_stack)


@inlined
def random_word(state: Generator) -> Any:
    """SplitMix64 (Steele, Lea and Flood, 2014), whose whole state is `state[0]`."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = state[0]
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(mixed ^ (mixed >> np.uint64(31)))


@inlined
def two_below(state: Generator, limit: int) -> tuple[int, int]:
    """Two independent draws from 0 to `limit - 1`."""
    word = random_word(state)
    return ((word & 0xFFFFFFFF) * limit) >> 32, (((word >> 32) & 0xFFFFFFFF) * limit) >> 32
