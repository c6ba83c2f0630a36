"""With no GPU, knows the device arrays that a script has allocated and not yet used."""

from __future__ import annotations

import weakref
from typing import Any

_owners: weakref.WeakValueDictionary[range, Any] = weakref.WeakValueDictionary()


def add(span: range, owner: object) -> None:
    """`owner` lives as long as the memory does."""
    _owners[span] = owner


def has(span: range) -> bool:
    return span in _owners


def forget(address: int) -> None:
    """Something has used the array at this address, and may have set any of it."""
    for span in [span for span in _owners if address in span]:
        _owners.pop(span, None)
