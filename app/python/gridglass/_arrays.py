"""One description for the arrays of NumPy, PyTorch, Numba and CuPy."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _driver
from ._errors import Error

# In the order of core/launch/element.h, since they travel as numbers.
ELEMENTS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "bf16", "f32", "f64"]


def element_of(type_name: str) -> str:
    """The element that a type such as "float32" is made of. What has no better one is made of bytes."""
    name = {"bfloat16": "bf16", "complex64": "f32", "complex128": "f64"}.get(type_name, type_name)
    name = name.replace("uint", "u").replace("int", "i").replace("float", "f")
    return name if name in ELEMENTS else "u8"


def size_of(element: str) -> int:
    return int(element.lstrip("iubf")) // 8


@dataclass
class Array:
    address: int
    type_name: str
    item_size: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In bytes
    owner: object  # It keeps the memory alive.
    is_on_gpu: bool = False
    whole: range | None = None  # The addresses of the array that it is a view of, if they are known
    is_read_only: bool = False
    is_private: bool = False  # The kernel gets a copy that no other argument shares, as Numba makes of NumPy's arrays.
    comes_back: bool = True

    @property
    def span(self) -> range:
        """The addresses from its first byte to its last."""
        if 0 in self.shape:
            return range(0)
        reaches = [(extent - 1) * stride for extent, stride in zip(self.shape, self.strides, strict=True)]
        first = self.address + sum(reach for reach in reaches if reach < 0)
        return range(first, first + sum(map(abs, reaches)) + self.item_size)

    @property
    def is_contiguous(self) -> bool:
        expected = strides_for(self.shape, self.item_size)
        return 0 in self.shape or all(
            n == 1 or a == b for n, a, b in zip(self.shape, self.strides, expected, strict=True)
        )

    def transposed(self) -> Array:
        return Array(self.address, self.type_name, self.item_size, self.shape[::-1], self.strides[::-1], self.owner)


def strides_for(shape: tuple[int, ...], item_size: int) -> tuple[int, ...]:
    return tuple(item_size * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def array_of(value: Any) -> Array | None:
    """None if the value is no array."""
    if isinstance(value, np.ndarray):
        return _of_numpy(value)
    if is_tensor(value):
        return _of_tensor(value)
    if interface := getattr(value, "__cuda_array_interface__", None):
        kind, shape = np.dtype(interface["typestr"]), tuple(interface["shape"])
        # Numba's interface calls an array contiguous even if it is broadcast, so its own strides are asked for.
        given = value.strides if hasattr(value, "__cuda_ndarray__") else interface.get("strides")
        strides = tuple(given or strides_for(shape, kind.itemsize))
        array = Array(interface["data"][0] or 0, kind.name, kind.itemsize, shape, strides, value, _driver.has_gpu())
        # With no GPU, an array of NumPy or a tensor holds the memory of Numba's device array.
        holder = None if array.is_on_gpu else array_of(getattr(getattr(value, "gpu_data", None), "owner", None))
        array.whole = holder.whole if holder else None
        return array
    return None


def is_tensor(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def _of_numpy(value: np.ndarray[Any, Any]) -> Array:
    if value.dtype.hasobject or not value.dtype.isnative:
        raise Error(f"a kernel cannot read an array of {value.dtype}; convert it with astype first")
    array = Array(value.ctypes.data, value.dtype.name, value.itemsize, value.shape, value.strides, value)
    array.is_read_only = not value.flags.writeable
    array.whole = _of_numpy(value.base).whole if isinstance(value.base, np.ndarray) else array.span
    return array


def _of_tensor(value: Any) -> Array:
    with sys.modules["torch"]._C.DisableTorchFunction():  # The stand-in for a GPU would report its own device.
        if value.device.type not in ("cpu", "cuda") or value.is_sparse or value.is_conj() or value.is_neg():
            raise Error("a kernel can read only a plain, dense tensor on the CPU or on a GPU")
        size, storage = value.element_size(), value.untyped_storage()
        strides = tuple(stride * size for stride in value.stride())
        whole = range(storage.data_ptr(), storage.data_ptr() + storage.nbytes())
        name = str(value.dtype).removeprefix("torch.")
        return Array(value.data_ptr(), name, size, tuple(value.shape), strides, value, value.is_cuda, whole)
