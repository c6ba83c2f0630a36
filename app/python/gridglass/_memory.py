"""Copies the memory that a launch's arrays reach, and puts back what the kernel has changed."""

from __future__ import annotations

import ctypes
import weakref
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _driver, _unset
from ._arrays import ELEMENTS, Array, array_of, element_of, size_of
from ._errors import Error

_ALIGNMENT = 256  # Of a GPU's allocations. A view keeps its place within that, since it decides how loads coalesce.
_LONGEST_TABLE = 4096  # Of pointers

_remembered: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


@dataclass
class Buffer:
    """Memory that one array reaches, or several that overlap."""

    span: range
    arrays: list[Array]
    data: bytes | bytearray = b""
    pointers: list[dict[str, int]] = field(default_factory=list)

    def description(self) -> dict[str, Any]:
        first = self.arrays[0]
        element = element_of(first.type_name)
        if len(self.span) % size_of(element) or (first.address - self.span.start) % size_of(element):
            element = "u8"
        parts = (first.item_size // size_of(element),) if first.item_size > size_of(element) else ()
        dense = next((it for it in (first, first.transposed()) if it.is_contiguous and it.span == self.span), None)
        shape = dense.shape + parts if dense else self._rows(first, size_of(element))
        is_unset = _unset.has(self.span)
        return {"element": ELEMENTS.index(element), "shape": shape, "pointers": self.pointers, "isUnset": is_unset}

    def _rows(self, view: Array, element_size: int) -> tuple[int, ...]:
        """A strided view is drawn in the rows of the array that it is cut from, where the buffer holds whole ones."""
        row = max(map(abs, view.strides)) if len(view.shape) > 1 else 0
        is_whole = row > 0 and len(self.span) % row == 0 and row % element_size == 0
        return (len(self.span) // row, row // element_size) if is_whole else ()


class Memory:
    def __init__(self, arrays: list[Array], *, takes_whole: bool = False) -> None:
        """With `takes_whole`, a view brings all of the array that it is cut from."""
        self.buffers: list[Buffer] = []
        self._takes_whole = takes_whole
        self._tables = {id(array): _pointees_of(array) for array in arrays}
        for array in arrays + [pointee for table in self._tables.values() for _, _, pointee in table]:
            self._add(array)
        for array in arrays:
            for place, address, pointee in self._tables[id(array)]:
                holder = self._buffer_of(array)
                pointer = {**self.pointer_to(pointee, address), "at": place - holder.span.start}
                holder.pointers.append(pointer)

    @property
    def size(self) -> int:
        return sum(len(buffer.span) for buffer in self.buffers)

    def pointer_to(self, array: Array, address: int) -> dict[str, int]:
        buffer = self._buffer_of(array)
        number = next(k for k, other in enumerate(self.buffers) if other is buffer)
        return {"buffer": number, "offset": address - buffer.span.start}

    def note_on(self, name: str, array: Array) -> str | None:
        """Says how to read the picture of an array whose own indices are not those of its buffer."""
        if (
            not array.span
            or not any(array.strides)
            or (array.is_contiguous and self._buffer_of(array).span.start == array.address)
        ):
            return None
        first = (array.address - self._buffer_of(array).span.start) // array.item_size
        steps = ", ".join(str(stride // array.item_size) for stride in array.strides)
        return (
            f"{name} is a view with the shape {array.shape}, and is drawn as it lies in memory: "
            f"it starts at element {first:,} there, and its strides are ({steps})."
        )

    def read(self) -> list[bytes | bytearray]:
        for buffer in self.buffers:
            buffer.data = _read(buffer.span, buffer.arrays[0].is_on_gpu)
        return [buffer.data for buffer in self.buffers]

    def write(self, changed: dict[int, bytes]) -> None:
        for buffer in self.buffers:
            _unset.forget(buffer.span.start)
        changed = {k: data for k, data in changed.items() if any(it.comes_back for it in self.buffers[k].arrays)}
        if any(all(array.is_read_only for array in self.buffers[k].arrays) for k in changed):
            raise Error("the kernel writes to an array that is read-only; give it a copy")
        for k, data in changed.items():
            buffer = self.buffers[k]
            if buffer.arrays[0].is_on_gpu:
                _driver.write(buffer.span.start, data)
                continue
            # Only what differs is written, since another argument may have its elements in this one's gaps.
            new = np.frombuffer(data, np.uint8)
            target = np.frombuffer(_at(buffer.span), np.uint8)
            np.copyto(target, new, where=new != np.frombuffer(buffer.data, np.uint8))

    def _buffer_of(self, array: Array) -> Buffer:
        return next(buffer for buffer in self.buffers if any(other is array for other in buffer.arrays))

    def _add(self, array: Array) -> None:
        if not array.span:
            return
        joined = Buffer(array.whole if self._takes_whole and array.whole else _span_for(array), [array])
        overlapping = [
            k
            for k, other in enumerate(self.buffers)
            if other.span.start < joined.span.stop
            and joined.span.start < other.span.stop
            and not array.is_private
            and not other.arrays[0].is_private
        ]
        for k in reversed(overlapping):
            other = self.buffers.pop(k)
            span = range(min(other.span.start, joined.span.start), max(other.span.stop, joined.span.stop))
            joined = Buffer(span, other.arrays + joined.arrays)
        self.buffers.insert(overlapping[0] if overlapping else len(self.buffers), joined)


def _span_for(array: Array) -> range:
    span, whole = array.span, array.whole
    if array.is_private or (whole and whole.start % 16):
        return span
    origin = whole.start if whole else 0
    row = max(map(abs, array.strides)) if len(array.shape) > 1 else 0
    if whole and row and len(whole) % row == 0 and len(whole) <= 4 * len(span) and not array.is_contiguous:
        return whole  # Its rows can then be drawn.
    return range(span.start - (span.start - origin) % _ALIGNMENT, span.stop)


def _read(span: range, is_on_gpu: bool) -> bytes | bytearray:
    if is_on_gpu:
        return _driver.read(span.start, len(span))
    return bytes(_at(span))


def _at(span: range) -> memoryview:
    return memoryview((ctypes.c_ubyte * len(span)).from_address(span.start))


def remember(value: Any) -> None:
    """With no GPU, notes an array whose address the script may pass on as a number."""
    _remembered[id(value)] = value


def array_at(address: int, *, is_on_gpu: bool) -> Array | None:
    """The memory that a bare address points into, as far as it is known."""
    if not is_on_gpu:
        arrays = filter(None, map(array_of, list(_remembered.values())))
        return next((array for array in arrays if address in array.span), None)
    whole = _driver.allocation_of(address)
    return Array(whole.start, "uint8", 1, (len(whole),), (1,), None, True, whole) if whole else None


def pointee_of(name: str, address: int, type_name: str, *, is_on_gpu: bool) -> Array | bytes:
    """What a kernel gets for a pointer that is given as a number."""
    if not address:
        return bytes(8)
    whole = array_at(address, is_on_gpu=is_on_gpu)
    if not whole:
        raise Error(f"Gridglass cannot tell which memory {name} points to; give it an array")
    size = size_of(element_of(type_name))
    count = (whole.span.stop - address) // size
    return Array(address, type_name, size, (count,), (size,), whole.owner, is_on_gpu, whole.span)


def _pointees_of(array: Array) -> list[tuple[int, int, Array]]:
    """For a table of pointers, the place of each, its value and the array that it points into."""
    span = array.span
    if array.type_name not in ("int64", "uint64") or not array.is_contiguous or not 0 < len(span) <= 8 * _LONGEST_TABLE:
        return []
    found = []
    for k, address in enumerate(np.frombuffer(_read(span, array.is_on_gpu), np.uint64).tolist()):
        pointee = array_at(address, is_on_gpu=array.is_on_gpu) if address >> 20 else None
        if address and not pointee:
            return []
        if pointee:
            found.append((span.start + 8 * k, address, pointee))
    return found
