"""Elementary functions in single precision, by their series.

The C library's cannot be vectorised. These can, and they round alike on every processor.
"""

import math

import numpy as np
from numpy import float32

from blanketbench.core.compiled import inlined

ONE, TWO, HALF, QUARTER = map(float32, (1, 2, 0.5, 0.25))
LN_2, PER_LN_2, PER_TURN = map(float32, (math.log(2), 1 / math.log(2), 1 / math.tau))
LARGEST_POWER = float32(87)
FRACTION_BITS, EXPONENT_BIAS = 23, 127
ROUNDER = float32(1.5 * 2**FRACTION_BITS)  # added to a number, it leaves it whole in the last bits
ROOT_HALF_BITS = int(float32(math.sqrt(0.5)).view(np.int32))

# Coefficients, highest power first.
EXP_SERIES = tuple(float32(1 / math.factorial(n)) for n in range(6, -1, -1))
LOG_SERIES = tuple(float32(2 / n) for n in (7, 5, 3, 1))
SINE_SERIES = tuple(
    float32((-1) ** (n // 2) * math.tau**n / math.factorial(n)) for n in (11, 9, 7, 5, 3, 1)
)


@inlined
def _polynomial(coefficients: tuple[float32, ...], x: float32) -> float32:
    total = coefficients[0]
    for coefficient in coefficients[1:]:
        total = total * x + coefficient
    return total


@inlined
def exp(x: float32) -> float32:
    x = LARGEST_POWER if x > LARGEST_POWER else -LARGEST_POWER if x < -LARGEST_POWER else x
    rounded = float32(x * PER_LN_2 + ROUNDER)
    power_of_two = np.int32((rounded.view(np.int32) + EXPONENT_BIAS) << FRACTION_BITS)
    return _polynomial(EXP_SERIES, x - (rounded - ROUNDER) * LN_2) * power_of_two.view(float32)


@inlined
def log(x: float32) -> float32:
    bits = float32(x).view(np.int32)
    doublings = np.int32(bits - ROOT_HALF_BITS) >> FRACTION_BITS
    near_one = np.int32(bits - (doublings << FRACTION_BITS)).view(float32)
    ratio = (near_one - ONE) / (near_one + ONE)
    result = float32(np.int32(doublings)) * LN_2 + ratio * _polynomial(LOG_SERIES, ratio * ratio)
    return result if x > 0 else float32(np.nan)


@inlined
def _sine_of_turns(turns: float32) -> float32:
    turns -= np.rint(turns)
    turns = np.copysign(HALF, turns) - turns if abs(turns) > QUARTER else turns
    return turns * _polynomial(SINE_SERIES, turns * turns)


@inlined
def sin(x: float32) -> float32:
    return _sine_of_turns(x * PER_TURN)


@inlined
def cos(x: float32) -> float32:
    return _sine_of_turns(x * PER_TURN + QUARTER)


@inlined
def tanh(x: float32) -> float32:
    return ONE - TWO / (exp(TWO * x) + ONE)
