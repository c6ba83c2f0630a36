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


def wrapped(original: Any, wrapper: Callable[..., Any]) -> Any:
    """A function that calls `wrapper` with the original and then with its own arguments."""

    @functools.wraps(original)
    def call(*arguments: Any, **options: Any) -> Any:
        return wrapper(original, *arguments, **options)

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
