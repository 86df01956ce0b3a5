"""Ready functions for `clframe.transform`. None overflows before its result is saturated."""

import numpy as np
from numpy.typing import ArrayLike

from ._values import Function


def add() -> Function:
    """a + b"""
    return Function("add")


def subtract() -> Function:
    """a - b"""
    return Function("subtract")


def multiply() -> Function:
    """a * b"""
    return Function("multiply")


def absdiff() -> Function:
    """|a - b|"""
    return Function("absdiff")


def min() -> Function:
    """The smaller of a and b."""
    return Function("min")


def max() -> Function:
    """The larger of a and b."""
    return Function("max")


def bitwise_and() -> Function:
    """a & b"""
    return Function("bitwise_and")


def bitwise_or() -> Function:
    """a | b"""
    return Function("bitwise_or")


def bitwise_xor() -> Function:
    """a ^ b"""
    return Function("bitwise_xor")


def threshold(level: float, above: float, otherwise: float = 0) -> Function:
    """`above` where a > level, and `otherwise` elsewhere."""
    return Function("threshold", (level, above, otherwise))


def blend(weight: float) -> Function:
    """(1 - weight) * a + weight * b"""
    return Function("blend", (weight,))


def gain_offset(gain: float, offset: float) -> Function:
    """a * gain + offset"""
    return Function("gain_offset", (gain, offset))


def lookup(table: ArrayLike) -> Function:
    """table[a], with a clamped to the table. Reuse the result, and the table is sent only once."""
    return Function("lookup", tuple(np.ravel(table).tolist()))
