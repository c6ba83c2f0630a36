"""The few calls of NVIDIA's driver that reach the frameworks' memory on a GPU."""

import ctypes
import functools
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int, c_size_t, c_void_p

from ._errors import Error

_DEVICE_ORDINAL, _RANGE_START, _RANGE_SIZE = 9, 11, 12  # Attributes of a pointer


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def _call(name: str, *arguments: object) -> None:
    if code := getattr(_library(), name)(*arguments):
        text = ctypes.c_char_p()
        _library().cuGetErrorString(code, byref(text))
        raise Error(f"the GPU's driver says: {(text.value or b'unknown error').decode()}")


@functools.cache
def has_gpu() -> bool:
    count = c_int()
    try:
        _call("cuInit", 0)
        _call("cuDeviceGetCount", byref(count))
    except (OSError, Error):
        return False
    return count.value > 0


@contextmanager
def _idle_owner_of(address: int) -> Iterator[None]:
    """Makes the GPU that holds the address the current one, and waits for all of its streams."""
    device, context = c_int(), c_void_p()
    _call("cuPointerGetAttribute", byref(device), _DEVICE_ORDINAL, c_void_p(address))
    _call("cuDevicePrimaryCtxRetain", byref(context), device)
    _call("cuCtxPushCurrent_v2", context)
    try:
        _call("cuCtxSynchronize")
        yield
    finally:
        _library().cuCtxPopCurrent_v2(byref(context))
        _library().cuDevicePrimaryCtxRelease_v2(device)


def read(address: int, size: int) -> bytearray:
    data = bytearray(size)
    with _idle_owner_of(address):
        _call("cuMemcpyDtoH_v2", (ctypes.c_char * size).from_buffer(data), c_void_p(address), c_size_t(size))
    return data


def write(address: int, data: bytes) -> None:
    with _idle_owner_of(address):
        _call("cuMemcpyHtoD_v2", c_void_p(address), data, c_size_t(len(data)))
        _call("cuCtxSynchronize")


def allocation_of(address: int) -> range | None:
    """The addresses of the GPU's allocation that holds this one."""
    start, size = c_size_t(), c_size_t()
    try:
        _call("cuPointerGetAttribute", byref(start), _RANGE_START, c_void_p(address))
        _call("cuPointerGetAttribute", byref(size), _RANGE_SIZE, c_void_p(address))
    except Error:
        return None
    return range(start.value, start.value + size.value)


def is_building_graph(stream: int) -> bool:
    """Whether work on this stream goes into a CUDA graph, in place of running."""
    status = c_int()
    return bool(stream) and _library().cuStreamIsCapturing(c_void_p(stream), byref(status)) == 0 and status.value != 0
