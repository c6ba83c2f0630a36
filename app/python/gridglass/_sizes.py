"""Reads the sizes of a launch."""

import operator
from typing import Any

from ._errors import Error

Axes = tuple[int, int, int]


def whole_number(value: Any, what: str) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        hint = "; divide with // to get one" if isinstance(value, float) else ""
        raise Error(f"{what} takes whole numbers, and {value!r} is none{hint}") from None
    if abs(number) >> 62:
        raise Error(f"{what} cannot be as large as {number:,}")
    return number


def axes_of(size: Any, what: str) -> Axes:
    """Takes a number, or up to three of them."""
    given = list(size) if isinstance(size, tuple | list) or getattr(size, "ndim", 0) > 0 else [size]
    if not 1 <= len(given) <= 3:
        raise Error(f"{what} has one, two or three axes, and {size!r} has {len(given)}")
    x, y, z, *_ = [whole_number(extent, what) for extent in given] + [1, 1]
    return x, y, z
