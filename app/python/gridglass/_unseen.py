"""Counts the kernels that run unrecorded, so that a trace can name them.

On a GPU, NVIDIA's CUPTI tells of each launch in the process. PyTorch brings that library with it.
"""

from __future__ import annotations

import ctypes
import functools
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from . import _recording

_DRIVER_CALLS, _ENTRY = 1, 0  # CUPTI's numbers for a domain of callbacks, and for the start of a call
_HIGHEST_CALL = 1000
_CLOSED = "Gridglass cannot look into the kernels of libraries such as PyTorch"

_counts: defaultdict[str, Counter[str]] = defaultdict(Counter)  # By cause, and then by name
_subscriber = c_void_p()
_thread = threading.local()


def count(name: str, why: str) -> None:
    if _recording.runs:
        _counts[why][name] += 1


def hand_in() -> None:
    """Gives the counts so far to the runs that are being recorded."""
    while _counts:
        why, names = _counts.popitem()
        _recording.leave_out(dict(names), why)


@contextmanager
def ignoring() -> Iterator[None]:
    """This thread's launches inside have been accounted for."""
    _thread.ignores = True
    try:
        yield
    finally:
        _thread.ignores = False


class _Call(ctypes.Structure):
    _fields_ = (("site", c_uint32), ("name", c_char_p), ("given", c_void_p), ("result", c_void_p), ("kernel", c_char_p))


def _on_call(_data: int, _domain: int, _number: int, call: Any) -> None:
    if call[0].site != _ENTRY or getattr(_thread, "ignores", False) or _recording.is_trial():
        return
    if call[0].name.startswith(b"cuGraph"):
        count("a CUDA graph", "Gridglass does not look into graphs")
    else:
        count((call[0].kernel or b"a kernel without a name").decode(errors="replace"), _CLOSED)


_callback = ctypes.CFUNCTYPE(None, c_void_p, c_uint32, c_uint32, POINTER(_Call))(_on_call)


@functools.cache
def _cupti() -> ctypes.CDLL | None:
    found = (file for folder in sys.path for file in sorted(Path(folder).glob("nvidia/*/lib/libcupti.so.*")))
    return next((ctypes.CDLL(str(file)) for file in found), None)


def listen() -> None:
    cupti = _cupti()
    if _subscriber:
        return
    if not cupti or cupti.cuptiSubscribe(byref(_subscriber), _callback, None) != 0:
        _recording.note("Libraries' own kernels are left out. They are not named, since NVIDIA's CUPTI is not at hand.")
        return
    for number in range(1, _HIGHEST_CALL):
        name = c_char_p()
        cupti.cuptiGetCallbackName(_DRIVER_CALLS, number, byref(name))
        if (name.value or b"").startswith((b"cuLaunchKernel", b"cuLaunchCooperativeKernel", b"cuGraphLaunch")):
            cupti.cuptiEnableCallback(1, _subscriber, _DRIVER_CALLS, number)


def stop_listening() -> None:
    """CUPTI serves one listener at a time, so a profiler needs this too."""
    if _subscriber and (cupti := _cupti()):
        cupti.cuptiUnsubscribe(_subscriber)
        _subscriber.value = None
