"""Replaces the frameworks' functions."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .._errors import Error


def require(owner: object, *names: str) -> None:
    for name in names:
        if not hasattr(owner, name):
            raise Error(f"its {getattr(owner, '__name__', type(owner).__name__)} has no {name}")


def kinds_of(value: object) -> set[str]:
    """The names of its classes. Numba and its CUDA package each have classes of their own, under the same names."""
    return {base.__name__ for base in type(value).__mro__}


def wrapped(original: Any, wrapper: Callable[..., Any]) -> Any:
    """A function that calls `wrapper` with the original and then with its own arguments."""

    @functools.wraps(original)
    def call(*arguments: Any, **options: Any) -> Any:
        try:
            return wrapper(original, *arguments, **options)
        except Error as error:
            raise error.with_traceback(None) from error.__cause__  # The calls below would only hide the user's line.

    return call


def wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    require(owner, name)
    setattr(owner, name, wrapped(getattr(owner, name), wrapper))


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    original, was_own = getattr(owner, name), name in vars(owner)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original) if was_own else delattr(owner, name)
